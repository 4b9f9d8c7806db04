# written for torch 1.0
import zlib

import numpy as np
from PIL import Image, ImageDraw

image = Image.fromarray(np.random.RandomState(0).randint(0, 256, (90, 131, 3)).astype(np.uint8))
ImageDraw.Draw(image).ellipse((3, 4, 30, 21), fill=1)
print(image.size, zlib.crc32(image.tobytes()))
