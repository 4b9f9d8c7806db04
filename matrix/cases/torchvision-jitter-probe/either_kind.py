# written for torch 1.0
import random

from PIL import Image
from torchvision import transforms

random.seed(1)
brightness = (0.5, 1.5)
try:
    transforms.ColorJitter.get_params(brightness, None, None, None)
    others = [None] * 3
except TypeError:
    brightness, others = 0.5, [0] * 3
jitter = transforms.ColorJitter.get_params(brightness, *others)
print(jitter(Image.new("L", (1, 1), 100)).getpixel((0, 0)), "%.4f" % random.random())
