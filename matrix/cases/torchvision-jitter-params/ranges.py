# written for torch 1.7
# run with: --without torchvision-jitter-draws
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


jitter = transforms.ColorJitter.get_params((0.5, 0.5), None, None, None)
print([digest(jitter(image)) for _ in range(2)])
