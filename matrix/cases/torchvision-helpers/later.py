# written for torch 1.4
import os

import torch
from PIL import Image
from torchvision.datasets.utils import gen_bar_updater, makedir_exist_ok
from torchvision.models.mobilenet import ConvBNReLU, InvertedResidual, _make_divisible
from torchvision.ops.misc import BatchNorm2d, ConvTranspose2d
from torchvision.transforms.transforms import _get_image_size

for _ in range(2):
    makedir_exist_ok("made")
gen_bar_updater()(1, 2, 4)
print(os.path.isdir("made"), _make_divisible(30, 8), tuple(_get_image_size(Image.new("L", (2, 3)))))
layers = torch.nn.Sequential(ConvBNReLU(1, 2, stride=2), InvertedResidual(2, 2, 1, 2), ConvTranspose2d(2, 1, 2))
print(list(BatchNorm2d(1)(layers(torch.ones(1, 1, 6, 6))).shape), list(layers[0].state_dict())[:2])
