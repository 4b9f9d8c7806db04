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


choice = transforms.RandomChoice([transforms.Resize(size) for size in (2, 3, 4)])
print([choice(image).size[1] for _ in range(12)])
print("%.4f %.4f" % (random.random(), torch.rand(1).item()))
