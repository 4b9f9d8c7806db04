# written for torch 1.0
import torch

hits = torch.arange(6).view(2, 3).t() > 2
print(hits.view(-1).long().tolist(), hits.view(2, 3).long().tolist(), hits.view_as(torch.zeros(6)).long().tolist())
