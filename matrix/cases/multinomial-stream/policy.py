# written for torch 1.0
import torch
from torch.distributions import Categorical

torch.manual_seed(1)
scores = torch.randn(3, 9)
print([Categorical(logits=scores[0]).sample().item() for _ in range(6)], Categorical(logits=scores).sample().tolist())
print(Categorical(scores.abs()).sample((1,)).tolist(), round(torch.rand(1).item(), 4))
