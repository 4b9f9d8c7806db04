# written for torch 1.0
import torch
from torch.autograd.gradcheck import zero_gradients

image, unused = torch.ones(2, requires_grad=True), torch.ones(2, requires_grad=True)
for cleared in (image, [unused, (image, 3)]):
    (image**2).sum().backward(create_graph=True)
    print(image.grad.tolist())
    zero_gradients(cleared)
    print(image.grad.tolist(), image.grad.requires_grad, unused.grad)
