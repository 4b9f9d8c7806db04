# written for torch 1.0
import copy

import torch

image = torch.ones(2, requires_grad=True)
image.sum().backward()
trial, gradient = copy.deepcopy([image, image.grad])
(trial * 3).sum().backward()
print(trial.grad.tolist(), image.grad.tolist(), gradient.tolist())
