# written for torch 0.3
import torch
from torch.autograd import Variable

row = Variable(torch.Tensor([[1, 2, 3]]))
print(row.dot(row * 2).data.tolist(), torch.dot(row.t(), row[0]).data.tolist())
