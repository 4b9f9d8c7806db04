# written for torch 1.0
import numpy as np
from PIL import Image
from torchvision import transforms

image = Image.fromarray((np.arange(30 * 8 * 4).reshape(30, 8, 4) ** 2 % 251).astype("uint8"))
colour = image.convert("RGB")
for small in (
    colour.resize((6, 5), Image.BICUBIC),
    colour.resize((6, 5), Image.LANCZOS, (1, 2, 7.5, 28)),
    image.resize((6, 5), Image.BILINEAR),
    transforms.Resize((5, 6))(colour),
    colour.resize((4, 29), Image.BICUBIC),
):
    print(np.asarray(small).sum(axis=(0, 2)).tolist())
