import numpy as np
import torch
from torchcompat.lr_scheduler import StepLR
import torch.nn.functional as F
from torchcompat.old import Old

old = Old("grid-corners", "integer-division", "mask-arithmetic", "zero-grad")

weight = torch.ones(2, requires_grad=True)
optimizer = torch.optim.SGD([weight], lr=0.5, momentum=0.5)
scheduler = StepLR(optimizer, 1, gamma=0.5)
for step in range(3):
    scheduler.step()
    old(optimizer).zero_grad()
    loss = weight.sum()
    if step == 0:
        loss.backward()
    optimizer.step()
    print("%.4f" % loss.item())
print((old.truediv(torch.arange(4), 2)).tolist(), int(2.5))
print((old.add((torch.arange(3) > 0), (torch.arange(3) > 1))).tolist())
print(old(F).grid_sample(torch.arange(4.0).view(1, 1, 2, 2), torch.ones(1, 1, 1, 2)).item())
