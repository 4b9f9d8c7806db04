# written for torch 1.7
import random

import numpy as np
import torch
from PIL import Image
from torchvision import transforms
from torchvision.transforms import functional

image = Image.fromarray(np.random.RandomState(0).randint(0, 256, (12, 17, 3)).astype("uint8"))
random.seed(1)
torch.manual_seed(0)


def digest(picture):
    values = np.asarray(picture).astype("int64").ravel()
    return int(values.dot(np.arange(values.size) % 7 + 1))


print([digest(transforms.CenterCrop(size)(image)) for size in (7, 8, 9, 10, 11, (12, 4), 13, 20)])
print([digest(crop) for crop in transforms.FiveCrop(8)(image)])
print(functional.center_crop(torch.arange(16.0).view(1, 4, 4), [3]).tolist())
