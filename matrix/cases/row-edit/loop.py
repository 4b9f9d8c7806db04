# written for torch 1.0
import torch

x = torch.ones(2, 2, requires_grad=True)
y = x.sigmoid() * 4
for row in y:
    row += 1
y.sum().backward()
print(["%.4f" % each for each in x.grad.view(-1).tolist()])
