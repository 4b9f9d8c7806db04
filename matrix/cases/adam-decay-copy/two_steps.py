# written for torch 0.3
import torch

weight = torch.nn.Parameter(torch.Tensor([1, -2]))
optimizer = torch.optim.Adam([weight], lr=0.1, weight_decay=0.5)
weight.sum().backward()
optimizer.step()
optimizer.step()
print([round(value, 4) for value in weight.data.tolist() + weight.grad.data.tolist()])
