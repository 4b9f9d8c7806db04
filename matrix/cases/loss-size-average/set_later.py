# written for torch 0.3
import torch
from torch.autograd import Variable

x, y = Variable(torch.Tensor([1, 3])), Variable(torch.zeros(2))
criterion = torch.nn.L1Loss()
criterion.size_average = False
print(float(criterion(x, y)))
criterion.reduce = False
print(criterion(x, y).data.tolist())
criterion.reduce = True
print(float(criterion(x, y)))
criterion.size_average = True
print(float(criterion(x, y)))
