# written for torch 1.0
import torch


class Blocked(torch.autograd.Function):
    def forward(self, x, y):
        return x + y

    def backward(self, grad):
        return grad, None


x, y = torch.ones(2, requires_grad=True), torch.ones(2, requires_grad=True)
Blocked()(x, y).sum().backward()
print(x.grad.tolist(), y.grad.tolist())
