# written for torch 1.0
import torch

gate, value = (torch.ones(4, requires_grad=True) * 2).chunk(2)
gate.sigmoid_()
