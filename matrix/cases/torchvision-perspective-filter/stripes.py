# written for torch 1.4
import numpy as np
from PIL import Image
from torchvision.transforms import functional

image = Image.fromarray(np.uint8(np.arange(64).reshape(8, 8) % 3 * 100))
corners = [(0, 0), (7, 0), (7, 7), (0, 7)]
moved = [(1, 0), (7, 1), (6, 7), (0, 6)]
print(np.asarray(functional.perspective(image, corners, moved))[3].tolist())
print(np.asarray(functional.perspective(image, corners, moved, Image.BILINEAR))[3].tolist())
