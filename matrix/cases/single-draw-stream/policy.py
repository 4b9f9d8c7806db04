# written for torch 1.7
import torch
from torch.distributions import Categorical, OneHotCategorical

torch.manual_seed(0)
probs = torch.tensor([[0.1, 0.2, 0.3, 0.4], [0.5, 0.0, 0.4, 0.1]])
print([Categorical(probs[0]).sample().item() for _ in range(8)])
print([Categorical(logits=torch.stack([probs, -probs])).sample().tolist() for _ in range(3)])
print(OneHotCategorical(probs).sample((1,)).tolist())
print(torch.multinomial(probs * 3, 1, True).tolist(), probs[1].multinomial(1, replacement=True).tolist())
print(torch.multinomial(probs, 3, True).tolist(), Categorical(probs).sample((2,)).tolist())
print(round(torch.rand(1).item(), 4))
