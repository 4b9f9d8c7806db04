# written for torch 1.0
import torch


def gradient(weight):
    print([round(value, 4) for value in weight.grad.tolist()])
    weight.grad = None


weight = torch.arange(1.0, 5.0).requires_grad_()
gate, value = (weight * 1).chunk(2)
gate.sigmoid_()
value.tanh_()
(gate * value).sum().backward()
gradient(weight)

whole = weight * 1
first, second = whole.split(2, dim=0)
first *= 3
(whole * whole).sum().backward()
gradient(weight)

# Pieces that are only read.
left, right = torch.split(weight * 1, [1, 3])
(left * right).sum().backward()
gradient(weight)
