# written for torch 0.3
import torch
from torch.autograd import Variable

positive = torch.LongTensor([[0, 2, 0], [1, 0, 0]]) > 0
weights = Variable(torch.arange(1.0, 7.0), requires_grad=True)
losses = (weights * 2).view(-1, 1)
losses[Variable(positive)] = 0
print(losses.data.view(-1).tolist())

flat = torch.arange(1.0, 7.0)
print(flat.masked_select(positive).tolist(), torch.masked_select(flat, positive).tolist())
print(flat.masked_fill_(positive, -1).tolist())
