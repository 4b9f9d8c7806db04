# written for torch 0.2
# recorded with torchvision 0.1.9, on torch 0.3.1
import random

import numpy as np
from PIL import Image
from torchvision import transforms

random.seed(1)
image = Image.fromarray(np.arange(12 * 17, dtype="uint8").reshape(12, 17))
for crop in transforms.RandomCrop((4, 6)), transforms.RandomCrop(12, padding=2), transforms.RandomSizedCrop(3):
    print([crop(image).getpixel((2, 2)) for _ in range(5)])
