# written for torch 1.4
import random

import numpy as np
import torch
from PIL import Image
from torchvision.transforms import functional

image = Image.fromarray(np.random.RandomState(0).randint(0, 256, (12, 17, 3)).astype("uint8"))
random.seed(1)
torch.manual_seed(0)


def digest(picture):
    values = np.asarray(picture).astype("int64").ravel()
    return int(values.dot(np.arange(values.size) % 7 + 1))


print([digest(functional.adjust_gamma(image, gamma, gain)) for gamma, gain in ((0.5, 1), (2, 1), (1.3, 1.4))])
print(digest(functional.adjust_gamma(image.getchannel(0), 0.7)))
