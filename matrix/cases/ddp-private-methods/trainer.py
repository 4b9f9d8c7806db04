# written for torch 1.0
import torch
from torch.nn.parallel import DistributedDataParallel


class Trainer(DistributedDataParallel):
    def __init__(self):
        torch.nn.Module.__init__(self)  # no process group is needed to look a method up

    def parts(self):
        return self._sync_params, self.parallel_apply


Trainer().parts()
