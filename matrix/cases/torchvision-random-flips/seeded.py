# written for torch 1.4
import random

import numpy as np
import torch
from PIL import Image
from torchvision import transforms

image = Image.fromarray(np.random.RandomState(0).randint(0, 256, (6, 9, 3)).astype("uint8"))
torch.manual_seed(0)

for flip in (transforms.RandomHorizontalFlip(), transforms.RandomVerticalFlip(0.3)):
    for _ in ("image", "mask"):
        random.seed(1)
        print([flip(image).getpixel((0, 0))[0] for _ in range(16)])
print("%.4f %.4f" % (random.random(), torch.rand(1).item()))
