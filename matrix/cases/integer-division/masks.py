# written for torch 1.4
import torch

hits = torch.tensor([2, 0]) > 1
print((hits / 2).tolist(), torch.div(hits, torch.tensor([1, 2])).tolist(), (hits / 2.0).tolist())
