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


for options in (
    {},
    {"translate": (0.2, 0.3), "scale": (0.8, 1.2)},
    {"shear": 9},
    {"shear": (-9, 9)},
    {"shear": (1, 5, 2, 7)},
):
    print([digest(transforms.RandomAffine(20, **options)(image)) for _ in range(3)])
print(transforms.RandomPerspective.get_params(17, 12, 0.5))
print(["%.2f" % (np.asarray(transforms.RandomPerspective(0.3)(image)).mean() / 255) for _ in range(6)])
for value in (0, "random", (0.1, 0.2, 0.3)):
    print(["%.4f" % transforms.RandomErasing(0.7, value=value)(functional.to_tensor(image)).sum() for _ in range(4)])
print(transforms.RandomErasing(1, scale=(0.99, 1))(torch.ones(1, 2, 2)).tolist())
print("%.4f %.4f" % (random.random(), torch.rand(1).item()))
