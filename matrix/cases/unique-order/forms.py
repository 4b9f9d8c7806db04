# written for torch 1.0
import torch

labels = torch.tensor([3, 1, 2, 3, 7, 0, -4, 11])
print(torch.unique(labels).tolist(), labels.float().unique().tolist(), labels.double().unique().tolist())
print([part.tolist() for part in labels.view(2, 4).unique(return_inverse=True)])
print(labels.unique(sorted=True).tolist(), labels.view(4, 2).unique(False, False, 0).tolist())
