# written for torch 1.7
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


jitter = transforms.ColorJitter.get_params((0.7, 1.3), (0.7, 1.3), (0.7, 1.3), None)
print([digest(jitter(image)) for _ in range(2)])
print([digest(transforms.ColorJitter(0.4, 0.4, 0.4)(image)) for _ in range(3)])
print("%.4f %.4f" % (random.random(), torch.rand(1).item()))
