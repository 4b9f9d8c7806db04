# written for torch 0.3
import torch
import torch.nn.functional as F
from torch import nn
from torch.autograd import Variable

for drop in nn.Dropout().eval(), nn.Dropout2d(0.0), F.dropout, nn.Dropout(inplace=True).eval():
    x = Variable(torch.ones(1, 2, 1, 1))
    out = drop(x)
    out += 1
    print(x.data.view(-1).tolist(), out.data.view(-1).tolist())
