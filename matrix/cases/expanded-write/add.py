# written for torch 1.0
import torch

rows = torch.zeros(3).expand(4, 3)
rows += torch.ones(4, 3)
