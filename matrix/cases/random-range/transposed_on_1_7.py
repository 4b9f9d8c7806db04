# written for torch 1.7
import torch

torch.manual_seed(0)
print(torch.zeros(3, 2).long().t().random_(2**30).tolist())
