# written for torch 1.0.1
# Recorded on torchvision 0.2.2. For these ratios 0.2.1 prints the same.
import random

import numpy as np
import torch
from PIL import Image
from torchvision import transforms

image = Image.fromarray(np.random.RandomState(0).randint(0, 256, (12, 17, 3)).astype("uint8"))
random.seed(1)
torch.manual_seed(0)


def digest(picture):
    values = np.asarray(picture).astype("int64").ravel()
    return int(values.dot(np.arange(values.size) % 7 + 1))


for scale, ratio in (((0.08, 1), (0.75, 4 / 3)), ((0.3, 0.5), (0.5, 2.0)), ((2, 3), (1.0, 2.0))):
    print([transforms.RandomResizedCrop.get_params(image, scale, ratio) for _ in range(5)])
print(digest(transforms.RandomResizedCrop(5, interpolation=Image.NEAREST)(image)))
print("%.4f %.4f" % (random.random(), torch.rand(1).item()))
