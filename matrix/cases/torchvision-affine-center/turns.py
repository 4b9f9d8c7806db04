# written for torch 1.4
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


print([digest(functional.affine(image, angle, (1, 2), scale, 0)) for angle, scale in ((0, 1), (33, 1), (0, 1.7))])
print(digest(transforms.RandomAffine((25, 25))(image)), digest(functional.rotate(image, 25)))
