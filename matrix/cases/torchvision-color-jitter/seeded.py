# written for torch 1.4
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


class Darker(transforms.ColorJitter):
    @staticmethod
    def get_params(brightness, contrast, saturation, hue):
        return transforms.ColorJitter.get_params((0.2, 0.4), contrast, saturation, hue)


grey = image.getchannel(0).convert("RGB")  # releases of Pillow round colours to grey in different ways
for jitter in (transforms.ColorJitter(0.4, 0.4, 0.4), transforms.ColorJitter(contrast=(1, 2)), Darker(contrast=0.5)):
    print([digest(jitter(grey)) for _ in range(3)])
print(["%.2f" % (np.asarray(transforms.ColorJitter(hue=0.3)(image))[0, 0, 0] / 2550) for _ in range(3)])
print("%.4f %.4f" % (random.random(), torch.rand(1).item()))
