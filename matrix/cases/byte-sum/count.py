# written for torch 0.3
import torch
from torch.autograd import Variable

guess = Variable(torch.ones(300).long())
print((guess == 1).sum().data[0])
