# written for torch 1.0
import copy

import torch

for make in (lambda p: torch.optim.Adam(p, lr=0.1), lambda p: torch.optim.SGD(p, lr=0.1, momentum=0.9)):
    weight = torch.tensor([1.0, -2.0], requires_grad=True)
    optimizer = make([weight])
    (weight**2).sum().backward()
    optimizer.step()
    snapshot = copy.deepcopy(optimizer.state_dict())
    for _ in range(2):
        weight.data.fill_(1)
        optimizer.load_state_dict(snapshot)
        for _ in range(4):
            optimizer.zero_grad()
            (weight**2).sum().backward()
            optimizer.step()
        print([round(value, 4) for value in weight.tolist()])
