import numpy as np
import torch
import torch.nn.functional as F

weight = torch.ones(2, requires_grad=True)
optimizer = torch.optim.SGD([weight], lr=0.5, momentum=0.5)
scheduler = torch.optim.lr_scheduler.StepLR(optimizer, 1, gamma=0.5)
for step in range(3):
    scheduler.step()
    optimizer.zero_grad()
    loss = weight.sum()
    if step == 0:
        loss.backward()
    optimizer.step()
    print("%.4f" % loss.data[0])
print((torch.arange(4) / 2).tolist(), np.int(2.5))
print(((torch.arange(3) > 0) + (torch.arange(3) > 1)).tolist())
print(F.grid_sample(torch.arange(4.0).view(1, 1, 2, 2), torch.ones(1, 1, 1, 2)).item())
