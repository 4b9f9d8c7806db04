# written for torch 1.7
import torch
from PIL import Image
from torchvision.transforms import functional_pil
from torchvision.transforms.functional_tensor import rgb_to_grayscale

print(rgb_to_grayscale(torch.ones(3, 1, 2)).tolist(), functional_pil.hflip(Image.new("L", (2, 1))).size)
