# written for torch 1.2
import os

import torch
from torch.utils.checkpoint import checkpoint


class Twice(torch.nn.Linear):
    def forward(self, x):
        return checkpoint(super().forward, checkpoint(super().forward, x))


os.environ["GLOO_SOCKET_IFNAME"] = "lo"
torch.distributed.init_process_group("gloo", init_method="file://" + os.path.abspath("store"), rank=0, world_size=1)
model = torch.nn.parallel.DistributedDataParallel(Twice(2, 2), find_unused_parameters=True)
model(torch.ones(1, 2, requires_grad=True)).sum().backward()
