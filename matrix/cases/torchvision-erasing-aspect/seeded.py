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


for value in (0, "random", (0.1, 0.2, 0.3)):
    print(["%.4f" % transforms.RandomErasing(0.7, value=value)(functional.to_tensor(image)).sum() for _ in range(4)])
print([transforms.RandomErasing.get_params(torch.ones(1, 40, 40), (0.1, 0.2), (0.3, 3.3))[:4] for _ in range(4)])
print("%.4f %.4f" % (random.random(), torch.rand(1).item()))
