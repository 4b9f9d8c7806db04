# written for torch 1.4
import os

import torch
from torchvision import datasets

for kind in (datasets.MNIST, datasets.FashionMNIST):
    folder = os.path.join("data", kind.__name__, "processed")
    os.makedirs(folder)
    for name, count in (("training.pt", 3), ("test.pt", 2)):
        digits = (torch.full((count, 28, 28), count, dtype=torch.uint8), torch.arange(count))
        torch.save(digits, os.path.join(folder, name), _use_new_zipfile_serialization=False)
    for train in (True, False):
        print([(image.size, image.getpixel((0, 0)), label) for image, label in kind("data", train=train)])
