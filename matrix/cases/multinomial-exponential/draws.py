# written for torch 1.13
import torch

torch.manual_seed(1)
weights = torch.rand(3, 50)
print(torch.multinomial(weights[0], 1).tolist(), weights.multinomial(num_samples=6).tolist())
own = torch.Generator().manual_seed(2)
print(torch.multinomial(torch.tensor([0.0, 3.0, 0.0, 1.0]).double(), 2, generator=own).tolist())
# With replacement, nothing changed.
print(torch.multinomial(weights, 4, replacement=True).tolist())
print(round(torch.rand(1).item(), 4))
