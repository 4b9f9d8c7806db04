# written for torch 0.3
import numpy as np
from PIL import Image
from torchvision.transforms import ColorJitter

np.random.seed(0)
jitter = ColorJitter(brightness=0.9)
print([jitter(Image.new("RGB", (1, 1), "grey")).getpixel((0, 0))[0] for _ in range(6)])
