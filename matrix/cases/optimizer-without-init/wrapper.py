# written for torch 1.0
from collections import defaultdict

import torch


class Wrapper(torch.optim.Optimizer):
    def __init__(self, inner):
        self.inner = inner
        self.param_groups = inner.param_groups
        self.state = defaultdict(dict)

    def step(self, closure=None):
        for parameter in self.param_groups[0]["params"]:
            self.state[parameter]["turns"] = self.state[parameter].get("turns", 0) + 1
        return self.inner.step(closure)


heads = [torch.nn.Parameter(torch.ones(1)) for _ in range(2)]
for _ in range(2):
    opt = Wrapper(torch.optim.SGD(heads, lr=0.1, momentum=0.9))
    for turn in range(4):
        heads[turn % 2].pow(2).sum().backward()
        opt.step()
        opt.zero_grad()
    opt.load_state_dict(opt.state_dict())
    opt.step()
    print([round(head.item(), 4) for head in heads], opt.state[heads[0]])
