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


tensor = functional.to_tensor(image).float()
for smaller in (
    transforms.Resize(3)(tensor),
    transforms.Compose([transforms.ToTensor(), transforms.RandomResizedCrop(2, scale=(0.8, 1))])(image),
    functional.resize(tensor, [2, 3]),
    functional.resize(tensor, [2, 3], Image.BICUBIC),
    functional.resized_crop(tensor, 1, 1, 9, 9, [2, 2]),
):
    print(["%.4f" % value for value in smaller[0].flatten()[:4].tolist()])
print(transforms.Resize(3)(image).size)
