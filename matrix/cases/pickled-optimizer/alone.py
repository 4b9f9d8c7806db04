# written for torch 1.0
# Up to torch 1.12 the shim that is left out would supply `defaults` too, and hide the break.
# run with: --without optimizer-without-init
from collections import defaultdict

import torch

weight = torch.ones(1, requires_grad=True)
group = {"params": [weight], "lr": 0.25, "momentum": 0, "dampening": 0, "weight_decay": 0, "nesterov": False}
optimizer = torch.optim.SGD.__new__(torch.optim.SGD)
optimizer.__setstate__({"state": defaultdict(dict), "param_groups": [group]})
optimizer.zero_grad()
weight.sum().backward()
optimizer.step()
print(weight.item())
