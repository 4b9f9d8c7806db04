# written for torch 1.0
import copyreg
import pickle
from collections import defaultdict

import torch


class AsSavedByTorch10:
    """Pickles as an optimizer did then: with its state and its groups alone."""

    def __init__(self, cls, **group):
        self.cls, self.group = cls, group

    def __reduce__(self):
        state = {"state": defaultdict(dict), "param_groups": [self.group]}
        return copyreg._reconstructor, (self.cls, object, None), state


for cls, options in (
    (torch.optim.SGD, {"momentum": 0.9, "dampening": 0, "nesterov": False}),
    (torch.optim.Adam, {"betas": (0.9, 0.999), "eps": 1e-8, "amsgrad": False}),
):
    saved = AsSavedByTorch10(
        cls, params=[torch.tensor([1.0, -2.0], requires_grad=True)], lr=0.1, weight_decay=0, **options
    )
    optimizer = pickle.loads(pickle.dumps(saved))
    (weight,) = optimizer.param_groups[0]["params"]
    for _ in range(2):
        optimizer.zero_grad()
        (weight**2).sum().backward()
        optimizer.step()
    print(type(optimizer).__name__, [round(value, 4) for value in weight.tolist()])
