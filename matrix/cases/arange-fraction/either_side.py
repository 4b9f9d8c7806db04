# written for torch 0.4
# Each line is what the one of 0.4.0 and 0.4.1 gave on which it made sense.
import math

import torch

position = torch.arange(0, 2).unsqueeze(1)
rates = torch.exp(torch.arange(0, 4, 2) * -(math.log(100.0) / 4))
print([round(value, 4) for value in torch.sin(position * rates)[1].tolist()])
print((torch.arange(4) / 4).tolist(), ((2 * torch.arange(2).repeat(2) + 1).view(-1).div(4)).tolist())
steps = torch.arange(3)
steps.mul_(0.5)
print(steps.tolist())
print(torch.eye(3)[torch.arange(2) + 1, torch.arange(2)].tolist(), (torch.arange(4).long() / 2).tolist())
print((torch.LongTensor([7, 3]) / 2).tolist(), (torch.arange(4, dtype=torch.long) / 2).tolist())
