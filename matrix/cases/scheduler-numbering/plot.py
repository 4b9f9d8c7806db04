# written for torch 1.0
import torch
from matplotlib.figure import Figure
from torch.optim.lr_scheduler import StepLR

plan = StepLR(torch.optim.SGD([torch.nn.Parameter(torch.zeros(1))], lr=1.0), 2)
log = []
for _ in range(3):
    plan.step()
    log.append(plan.get_lr()[0])
(line,) = Figure().add_subplot(111).plot(range(1, plan.last_epoch + 2), log)
print(line.get_xydata().round(4).tolist())
