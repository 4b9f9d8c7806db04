# written for torch 1.0
import torch


def gradient(weight):
    print([round(value, 4) for value in weight.grad.tolist()])
    weight.grad = None


def cell(gates):
    gate, value = gates.chunk(2)
    gate.sigmoid_()
    value.tanh_()
    return gate * value


weight = torch.arange(1.0, 5.0).requires_grad_()
cell(weight * 1).sum().backward()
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
