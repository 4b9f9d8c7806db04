# written for torch 1.4
# A trainer tells by the base class whether to step, and with what.
import torch
from torch.optim import lr_scheduler
from torch.optim.lr_scheduler import _LRScheduler


class Halving(_LRScheduler):
    def get_lr(self):
        return [rate / 2**self.last_epoch for rate in self.base_lrs]


for make in (lambda o: lr_scheduler.StepLR(o, 1), Halving, lr_scheduler.ReduceLROnPlateau):
    optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1.0)
    scheduler = make(optimizer)
    for _ in range(2):
        optimizer.step()
        if isinstance(scheduler, _LRScheduler):
            scheduler.step()
    print(type(scheduler).__name__, round(optimizer.param_groups[0]["lr"], 4), isinstance(scheduler, Halving))
print(issubclass(lr_scheduler.OneCycleLR, lr_scheduler._LRScheduler), isinstance(optimizer, _LRScheduler))
