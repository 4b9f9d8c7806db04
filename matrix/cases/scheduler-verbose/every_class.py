# written for torch 1.7
import contextlib
import io

import torch
import torch.optim.lr_scheduler as lrs


class Halving(lrs._LRScheduler):
    def __init__(self, optimizer, last_epoch=-1, verbose=False):
        super().__init__(optimizer, last_epoch, verbose)

    def get_lr(self):
        self.print_lr(self.verbose, 0, 1.0)
        return [rate / 2**self.last_epoch for rate in self.base_lrs]


MAKERS = [
    lambda opt: lrs.StepLR(opt, 2, verbose=True),
    lambda opt: lrs.StepLR(opt, 2, 0.5, -1, False),
    lambda opt: lrs.MultiStepLR(opt, [1], verbose=False),
    lambda opt: lrs.ExponentialLR(opt, 0.8, -1, True),
    lambda opt: lrs.CosineAnnealingLR(opt, 3, verbose=True),
    lambda opt: lrs.CosineAnnealingWarmRestarts(opt, 3, 1, 0, -1, True),
    lambda opt: lrs.LambdaLR(opt, lambda epoch: 0.9**epoch, verbose=True),
    lambda opt: lrs.MultiplicativeLR(opt, lambda epoch: 0.9, verbose=True),
    lambda opt: lrs.CyclicLR(opt, 10.0, 100.0, 4, verbose=True),
    lambda opt: lrs.OneCycleLR(opt, 100.0, 10, verbose=True),
    lambda opt: lrs.ReduceLROnPlateau(opt, patience=0, verbose=True),
    lambda opt: lrs.ReduceLROnPlateau(opt, "min", 0.5, 0, 1e-4, "rel", 0, 0, 1e-8, True),
    lambda opt: Halving(opt, verbose=True),
]
for make in MAKERS:
    opt = torch.optim.SGD([torch.nn.Parameter(torch.zeros(1))], lr=100.0, momentum=0.9)
    # What verbose prints differs from release to release.
    with contextlib.redirect_stdout(io.StringIO()):
        plan = make(opt)
        for _ in range(2):
            opt.step()
            plan.step(*([1.0] if isinstance(plan, lrs.ReduceLROnPlateau) else []))
    print(type(plan).__name__, "%.4f" % opt.param_groups[0]["lr"])
