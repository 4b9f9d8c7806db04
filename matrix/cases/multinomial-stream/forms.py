# written for torch 1.0
import torch

torch.manual_seed(1)
weights = torch.rand(3, 50)
print(torch.multinomial(weights[0], 1).tolist(), weights.multinomial(1).tolist(), weights.multinomial(1, True).tolist())
print(weights.multinomial(num_samples=6).tolist(), torch.multinomial(weights, 4, replacement=True).tolist())
print(round(torch.rand(1).item(), 4))
