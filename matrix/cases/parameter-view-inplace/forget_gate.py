# written for torch 1.0
import torch

torch.manual_seed(0)
cell, other = torch.nn.LSTMCell(1, 1), torch.nn.LSTMCell(1, 1)
cell.bias_ih[1:2].fill_(1)
cell.bias_hh[:2].zero_()
cell.bias_hh[3] = 2
cell.weight_ih[:2] = other.weight_ih[2:] * 2
cell.weight_hh[2:].copy_(other.weight_hh[:2])
print([[round(value, 4) for value in part.view(-1).tolist()] for part in cell.parameters()])
try:
    other.bias_ih.fill_(1)
except RuntimeError:
    print("a whole parameter never could be edited")
