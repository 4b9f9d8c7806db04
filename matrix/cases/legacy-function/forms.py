# written for torch 1.0
import torch
from torch.autograd import Function
from torch.autograd.function import InplaceFunction


class Reverse(Function):
    def __init__(self, gain):
        self.gain = gain

    def forward(self, x):
        return x.view_as(x)

    def backward(self, grad):
        return -self.gain * grad


class Product(Function):
    def forward(self, a, b):
        self.save_for_backward(a, b)
        self.calls = getattr(self, "calls", 0) + 1
        sign = (a * b).sign()
        self.mark_non_differentiable(sign)
        return a * b, a + b, sign

    def factor(self, index):
        return self.saved_tensors[index]

    def backward(self, by_product, by_sum, by_sign):
        print(self.needs_input_grad, by_sum.tolist())
        return by_product * self.factor(1) + by_sum, None


class Halved(Product):
    def backward(self, *grads):
        return super().backward(*grads)[0] / 2, None, None


class Double(InplaceFunction):
    def forward(self, x):
        self.mark_dirty(x)
        return x.mul_(2)

    def backward(self, grad):
        return x.new(grad.numpy() * 3)


x = torch.tensor([1.0, -3.0], requires_grad=True)
reverse = Reverse(0.5)
out = reverse(x)
reverse.gain = 2
print(torch.autograd.grad(out.sum(), x)[0].tolist())

for function in (Product(), Halved()):
    product, total, sign = function(x, torch.tensor([2.0, 5.0]))
    print(function.calls, product.requires_grad, sign.requires_grad, sign.tolist())
    print(torch.autograd.grad(product.sum(), x)[0].tolist())

hidden = x + 1
print(Double(True)(hidden) is hidden, hidden.tolist(), torch.autograd.grad(hidden.sum(), x)[0].tolist())
with torch.no_grad():
    print(Product()(x, x)[0].requires_grad)
