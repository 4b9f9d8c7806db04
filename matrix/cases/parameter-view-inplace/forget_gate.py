# written for torch 1.0
import torch

torch.nn.LSTMCell(2, 2).bias_ih[2:4].fill_(1)
