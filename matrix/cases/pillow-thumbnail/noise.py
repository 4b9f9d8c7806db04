# written for torch 1.0
import zlib

import numpy as np
from PIL import Image

image = Image.fromarray(np.random.RandomState(0).randint(0, 256, (90, 131, 3)).astype(np.uint8))
image.thumbnail((20, 20), Image.LANCZOS)
print(image.size, zlib.crc32(image.tobytes()))
