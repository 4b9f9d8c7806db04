# written for torch 1.7
import torch
from torch.distributions import HalfNormal, Normal

torch.manual_seed(1)
mean, std = torch.tensor([1.0, 2.0, 3.0], requires_grad=True), torch.tensor([0.5, -2.0, 0.0])
for sample in (
    torch.normal(mean, std),
    torch.normal(mean=1.5, std=std),
    Normal(mean, std).sample((2,)),
    HalfNormal(std).sample(),
    torch.normal(mean, std.abs()),
    Normal(mean, std.abs()).sample(),
):
    print([round(value, 4) for value in sample.view(-1).tolist()])
