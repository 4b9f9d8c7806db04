# written for torch 0.2
import torch

action = torch.ones(1, 2, requires_grad=True).multinomial(1)
action.reinforce(1.0)
