# written for torch 1.2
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


print([digest(functional.affine(image, 11, (1, 2), 1.1, shear)) for shear in (0, 23, (23, -12))])
print(digest(transforms.RandomAffine(0, shear=(31, 31))(image)))
