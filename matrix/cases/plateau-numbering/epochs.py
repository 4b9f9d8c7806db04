# written for torch 1.0
import torch
import torch.optim.lr_scheduler as lrs

opt = torch.optim.SGD([torch.nn.Parameter(torch.zeros(1))], lr=1.0)
plan = lrs.ReduceLROnPlateau(opt, factor=0.5, patience=1)
for loss in (5.0, 4.0, 4.0, 4.0, 3.0, 3.0):
    print(plan.last_epoch, opt.param_groups[0]["lr"])
    plan.step(loss)
