# written for torch 0.4
import torch

torch.manual_seed(1)
chances = torch.linspace(0, 1, 20)
print(torch.bernoulli(chances).long().tolist(), torch.ones(20).bernoulli_(chances).long().tolist())
