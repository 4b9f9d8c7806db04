# written for torch 1.4
import numpy as np
import torch
from torch.optim import Adam, AdamW

MAKERS = [
    lambda parameters: Adam(parameters, lr=0.1, betas=(0, 0.9)),
    lambda parameters: Adam(parameters, 0.1, [0, 0.99]),
    lambda parameters: Adam(parameters, 0.1, betas=np.array([0.5, 0.9], np.float32)),
    lambda parameters: AdamW(parameters, 0.1, (0.5, 0), 1e-8),
]
for make in MAKERS:
    weight = torch.nn.Parameter(torch.ones(1))
    opt = make([weight])
    for _ in range(3):
        opt.zero_grad()
        weight.pow(2).sum().backward()
        opt.step()
    print(round(weight.item(), 4))
