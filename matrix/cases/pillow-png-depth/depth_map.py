# written for torch 1.0
import numpy as np
from PIL import Image

Image.frombytes("I;16", (2, 1), np.array([1000, 40000], "<u2").tobytes()).save("depth.png")
with Image.open("depth.png") as image:
    depth = np.array(image)
    print(image.mode, image.format, depth.dtype, (depth[:, :1] - depth).tolist())
Image.new("L", (2, 1)).save("grey.png")
print(type(Image.open("grey.png")).__name__, Image.open("grey.png").mode)
