# written for torch 0.3
import torch
from torch.autograd import Variable

loss = torch.nn.L1Loss()(Variable(torch.ones(2), requires_grad=True), Variable(torch.FloatTensor([0.5, 2.0])))
print(loss.data[0], type(loss.data[0]).__name__, loss.data.cpu()[0], loss.cpu().data.numpy()[0])
hits = torch.FloatTensor([1, 0, 1]).sum(0)
print(hits[0], [5][0])
