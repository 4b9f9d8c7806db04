# written for torch 0.3
import torch
import torch.nn.functional as F
from torch.autograd import Variable

a, b = Variable(torch.Tensor([[3, 4], [0, 1]])), Variable(torch.zeros(2, 2))
label = Variable(torch.Tensor([[1], [0]]))
print(round(float((label * F.pairwise_distance(a, b)).mean()), 3), tuple(torch.nn.PairwiseDistance(2)(a, b).shape))
