# written for torch 1.1
import torch
import torch.optim.lr_scheduler as lrs

MAKERS = [
    lambda opt: lrs.StepLR(opt, 2, 0.5),
    lambda opt: lrs.MultiStepLR(opt, [0, 2, 2, 5], gamma=0.5),
    lambda opt: lrs.ExponentialLR(opt, 0.8),
    lambda opt: lrs.CosineAnnealingLR(opt, 3, eta_min=10),
]
for make in MAKERS:
    opt = torch.optim.SGD([torch.nn.Parameter(torch.zeros(1))], lr=100.0)
    plan = make(opt)
    for epoch in (None, None, None, None, None, 0, 1, 2, 2, 7, None):
        opt.step()
        plan.step(epoch)
        print(plan.last_epoch, "%.4f %.4f" % (opt.param_groups[0]["lr"], plan.get_lr()[0]))
