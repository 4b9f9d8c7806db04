# written for torch 0.3
# ruff: noqa: E721
import torch
import torch.nn.functional as F
from torch import autograd, nn
from torch.autograd import Variable


class Scale(autograd.Function):
    def forward(self, x):
        self.largest = x.max()
        return x / self.largest

    def backward(self, gradient):
        return gradient / self.largest


v = Variable(torch.Tensor([1, 4, 2]))
w = nn.Parameter(torch.Tensor([3, 1, 2]))
parts = [v.sum(), v[1], v.max(0)[0], torch.dot(v, w), F.mse_loss(w * 1, v), v[:1].squeeze(), w.norm(1), w[2], *v]
print([list(part.size()) for part in parts])
print(["%.4f" % value for value in torch.cat(parts).data])

torch.cat(parts).sum().backward()
print("%.4f" % torch.cat([w.grad.norm(), torch.sum(w.grad), (w.grad * 2).mean()]).sum().data[0])

scale = Scale()
print(type(scale(v)) == Variable, scale.largest)
print((Variable(torch.LongTensor([3, 4])).sum() / 2).data.tolist())
