# written for torch 1.2
import torch
import torch.optim.lr_scheduler as lrs


class Poly(lrs._LRScheduler):
    def get_lr(self):
        return [rate * (1 - self.last_epoch / 20) for rate in self.base_lrs]


MAKERS = [
    lambda opt, epoch: lrs.StepLR(opt, 2, 0.5, epoch),
    lambda opt, epoch: lrs.ExponentialLR(opt, 0.8, last_epoch=epoch),
    lambda opt, epoch: lrs.LambdaLR(opt, lambda epoch: 0.9**epoch, epoch),
    lambda opt, epoch: lrs.CyclicLR(opt, 100.0, 200.0, 4, cycle_momentum=False, last_epoch=epoch),
    lambda opt, epoch: lrs.CosineAnnealingWarmRestarts(opt, 3, 2, last_epoch=epoch),
    Poly,
]
for make in MAKERS:
    for start in (-1, 0, 1, 4):
        opt = torch.optim.SGD([{"params": [torch.nn.Parameter(torch.zeros(1))], "initial_lr": 100.0}], lr=100.0)
        plan = make(opt, start)
        for _ in range(3):
            print(type(plan).__name__, plan.last_epoch, "%.4f" % opt.param_groups[0]["lr"])
            opt.step()
            plan.step()
