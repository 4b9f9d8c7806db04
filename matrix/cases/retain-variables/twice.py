# written for torch 0.3
import torch

weight = torch.autograd.Variable(torch.ones(1), requires_grad=True)
loss = (weight * weight).sum()
loss.backward(retain_variables=True)
loss.backward()
print(weight.grad.data.tolist())
