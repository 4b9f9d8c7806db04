# written for torch 1.1
import torch
from torch.optim.lr_scheduler import CosineAnnealingWarmRestarts

opt = torch.optim.SGD([torch.nn.Parameter(torch.zeros(1))], lr=100.0)
plan = CosineAnnealingWarmRestarts(opt, 3, T_mult=2)
for _ in range(11):
    print(plan.last_epoch, "%.4f" % opt.param_groups[0]["lr"])
    opt.step()
    plan.step()
