# written for torch 1.0
import torch
from torchvision import transforms

print(transforms.LinearTransformation(torch.tensor([[1.0, 2.0], [3.0, 4.0]]))(torch.ones(1, 1, 2)).tolist())
