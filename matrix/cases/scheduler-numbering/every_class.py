# written for torch 1.0
import copy

import torch
import torch.optim.lr_scheduler as lrs


class Poly(lrs._LRScheduler):
    def __init__(self, optimizer, last_epoch=-1):
        super().__init__(optimizer, last_epoch)

    def get_lr(self):
        return [rate * (1 - self.last_epoch / 20) ** 2 for rate in self.base_lrs]


class WarmSteps(lrs.MultiStepLR):
    def get_lr(self):
        return [rate * min(1, (self.last_epoch + 1) / 3) for rate in super().get_lr()]


class Shrink:
    def __init__(self):
        self.by = 2

    def __call__(self, epoch):
        return 1 / (self.by + epoch)


def optimizer():
    first, second = (torch.nn.Parameter(torch.zeros(1)) for _ in range(2))
    return torch.optim.SGD([{"params": [first]}, {"params": [second], "lr": 30.0}], lr=100.0)


def show(plan):
    applied = [group["lr"] for group in plan.optimizer.param_groups]
    print(" ", plan.last_epoch, *("%.4f" % rate for rate in applied + plan.get_lr()))


MAKERS = [
    lambda opt, **more: lrs.StepLR(opt, 2, 0.5, **more),
    lambda opt, **more: lrs.MultiStepLR(opt, [0, 2, 2, 5], gamma=0.5, **more),
    lambda opt, **more: lrs.ExponentialLR(opt, 0.8, **more),
    lambda opt, **more: lrs.CosineAnnealingLR(opt, 3, eta_min=10, **more),
    lambda opt, **more: lrs.LambdaLR(opt, lambda epoch: 0.9**epoch, **more),
    lambda opt, **more: lrs.LambdaLR(opt, [Shrink(), lambda epoch: 2 + epoch], **more),
    lambda opt, **more: WarmSteps(opt, [4], **more),
    Poly,
]
for make in MAKERS:
    plan = make(optimizer())
    print(type(plan).__name__, sorted(plan.state_dict()), isinstance(plan, lrs._LRScheduler))
    show(plan)
    for _ in range(5):
        plan.step()
        show(plan)
    for way in ("replayed", "loaded", "built at the epoch"):
        print(way)
        opt = optimizer()
        resumed = make(opt)
        opt.load_state_dict(plan.optimizer.state_dict())
        if way == "replayed":
            for _ in range(5):
                resumed.step()
        elif way == "loaded":
            resumed.load_state_dict(copy.deepcopy(plan.state_dict()))
        else:
            resumed = make(opt, last_epoch=4)
        show(resumed)
        resumed.step()
        show(resumed)
    print("jumps, after a rate set by hand")
    for epoch in (None, 7, -1, None, 2.5):
        plan.optimizer.param_groups[0]["lr"] = 1.0
        plan.step(epoch)
        show(plan)
print(isinstance(lrs.ReduceLROnPlateau(optimizer()), lrs._LRScheduler))
