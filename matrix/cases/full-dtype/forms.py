# written for torch 1.0
import torch

label = torch.full((2,), 1)
print(label.dtype, torch.full(size=(1,), fill_value=True).dtype, torch.full((1,), 1, dtype=torch.long).dtype)
print(round(torch.nn.BCELoss()(torch.tensor([0.25, 0.5]), label).item(), 4), round(label.fill_(0.9)[0].item(), 4))
