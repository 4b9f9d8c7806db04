# written for torch 1.0
import torch

buffer = torch.autograd.Variable(torch.zeros(1))
for size in (3, 2):
    buffer.data.resize_(size).copy_(torch.arange(size).float())
    print(buffer.tolist())
buffer.data.resize_as_(torch.zeros(2, 3)).fill_(1)
buffer.data.t_()
buffer.data.unsqueeze_(0)
print(buffer.tolist())
weight = torch.nn.Parameter(torch.zeros(2))
weight.data.set_(torch.ones(2))
(weight * weight).sum().backward()
print(weight.grad.tolist())
