# written for torch 1.0
import torch

scores = torch.arange(6.0).view(2, 3)
padding = torch.ByteTensor([[0, 0, 1], [0, 1, 1]])
scores[padding] = -1
print(scores.tolist())
other = torch.arange(4.0)
other[(other > 1).byte()] = 0
print(other.tolist())
