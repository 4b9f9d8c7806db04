# written for torch 1.0
import zlib

import numpy as np
from PIL import Image, ImageOps

image = Image.fromarray(np.random.RandomState(0).randint(0, 256, (90, 131, 3)).astype(np.uint8))
image = ImageOps.pad(image, (51, 50), Image.NEAREST)
print(image.size, zlib.crc32(image.tobytes()))
