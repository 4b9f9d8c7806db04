# written for torch 1.2
import torch
import torch.nn.functional as F
import torchvision

options = {"align_corners": True} if torch.__version__ >= "1.3" else {}
print(options, F.grid_sample(torch.arange(4.0).view(1, 1, 2, 2), torch.full((1, 1, 1, 2), 0.5), **options).item())
print(torchvision.__version__.split("+")[0].split("."))
