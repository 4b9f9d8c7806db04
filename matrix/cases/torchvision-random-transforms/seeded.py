# written for torch 1.4
import random

import numpy as np
import torch
from PIL import Image
from torchvision import transforms

image = Image.fromarray(np.random.RandomState(0).randint(0, 256, (6, 9, 3)).astype("uint8"))
torch.manual_seed(0)

for transform in (
    transforms.RandomCrop((3, 4)),
    transforms.RandomCrop((6, 9)),
    transforms.RandomCrop(6, padding=2),
    transforms.RandomApply([transforms.CenterCrop(2)], 0.4),
):
    random.seed(1)
    print([transform(image).getpixel((1, 1))[0] for _ in range(12)], "%.4f" % random.random())
print([len(set(transforms.RandomGrayscale(0.5)(image).getpixel((1, 1)))) == 1 for _ in range(12)])
for scale, ratio in (((0.08, 1), (0.75, 1.33)), ((0.9, 1), (0.5, 0.7)), ((2, 3), (2.0, 3.0)), ((2, 3), (1.0, 2.0))):
    print([transforms.RandomResizedCrop.get_params(image, scale, ratio) for _ in range(6)])
print(["%.4f" % transforms.RandomRotation.get_params((-10, 30)) for _ in range(4)])
print("%.4f %.4f" % (random.random(), torch.rand(1).item()))
