# written for torch 1.0
import torch
from torch import nn


class Counting(torch.optim.RMSprop):
    def zero_grad(self):
        print("cleared", end=" ")
        super().zero_grad()


for clear in ("module", "optimizer", "subclass"):
    heads = nn.ModuleList(nn.Linear(1, 1) for _ in range(2))
    for parameter in heads.parameters():
        nn.init.constant_(parameter, 1.0)
    opt = (Counting if clear == "subclass" else torch.optim.Adam)(heads.parameters(), lr=0.05, weight_decay=0.1)
    zero_grad = heads.zero_grad if clear == "module" else opt.zero_grad
    for turn in range(5):
        zero_grad()
        heads[turn % 2](torch.ones(1)).pow(2).sum().backward()
        opt.step()
    zero_grad()
    print([round(head.weight.item(), 4) for head in heads], heads[0].bias.grad)
