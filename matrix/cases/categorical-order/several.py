# written for torch 1.4
import torch
from torch.distributions import Categorical, Multinomial

torch.manual_seed(0)
probs = torch.tensor([[0.1, 0.2, 0.3, 0.4], [0.5, 0.0, 0.4, 0.1]])
print(Categorical(probs).sample((2, 3)).tolist())
print(Multinomial(5, probs).sample().tolist())
print(Categorical(probs[0]).sample((4,)).tolist(), round(torch.rand(1).item(), 4))
