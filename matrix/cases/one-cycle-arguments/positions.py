# written for torch 1.7
import torch
from torch.optim.lr_scheduler import OneCycleLR

for make in (
    lambda optimizer: OneCycleLR(optimizer, 1.0, 10, None, None, 0.3, "cos", True, 0.85, 0.95, 25, 1e4, -1),
    lambda optimizer: OneCycleLR(optimizer, 1.0, 10, None, None, 0.3, "cos", True, 0.85, 0.95, 25, 1e4, -1, False),
    lambda optimizer: OneCycleLR(optimizer, 1.0, 10, last_epoch=-1),
):
    optimizer = torch.optim.SGD([torch.ones(1, requires_grad=True)], 0.1, momentum=0.9)
    scheduler, rates = make(optimizer), []
    for _ in range(9):
        optimizer.step()
        scheduler.step()
        rates.append(round(optimizer.param_groups[0]["lr"], 4))
    print(rates)
