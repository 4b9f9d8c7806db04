# written for torch 1.0
import numpy as np
from PIL import Image, ImageEnhance, ImageOps
from torchvision import transforms

image = Image.fromarray((np.arange(2 * 4 * 3).reshape(2, 4, 3) * 37 % 256).astype("uint8"))
for source, mode in (("RGB", "L"), ("RGBA", "LA"), ("RGB", "I"), ("CMYK", "L"), ("L", "I"), ("RGB", "YCbCr")):
    print(np.asarray(image.convert(source).convert(mode)).ravel().tolist())
for changed in (ImageOps.grayscale(image), ImageEnhance.Color(image).enhance(0.5), transforms.Grayscale()(image)):
    print(np.asarray(changed).ravel().tolist())
print(np.asarray(image.convert("L", (0.5, 0.5, 0, 0))).ravel().tolist())
