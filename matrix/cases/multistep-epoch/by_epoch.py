# written for torch 1.4
import torch
from torch.optim.lr_scheduler import MultiStepLR

for milestones in [3, 5], [1, 2, 4]:
    optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1)
    scheduler = MultiStepLR(optimizer, milestones, gamma=0.5)
    rates = []
    for epoch in range(6):
        optimizer.step()
        scheduler.step(epoch)
        rates.append(optimizer.param_groups[0]["lr"])
    print(rates)
