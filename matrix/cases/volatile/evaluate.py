# written for torch 0.3
import torch
from torch.autograd import Variable

print(torch.nn.Linear(2, 1)(Variable(torch.ones(1, 2), volatile=True)).requires_grad)
