# written for torch 1.0
import torch
import torchvision
from torch import __version__ as version

assert torch.__version__.split(".")[0] == "1"
print(version.split(".")[:3], torch.version.__version__.split(".")[:2], float(torchvision.__version__[:3]))
