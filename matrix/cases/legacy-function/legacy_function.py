# written for torch 1.0
import torch


class FlipGrad(torch.autograd.Function):
    def __init__(self, gain):
        self.gain = gain

    def forward(self, x):
        self.save_for_backward(x)
        return x * x

    def backward(self, grad):
        (x,) = self.saved_tensors
        return -self.gain * 2 * x * grad


leaf = torch.tensor([1.0, 3.0], requires_grad=True)
out = FlipGrad(0.25)(leaf)
out.sum().backward()
print(out.tolist(), leaf.grad.tolist())
