# written for torch 1.0
import numpy as np
from PIL import Image, ImageOps

image = Image.fromarray(np.random.RandomState(0).randint(0, 256, (4, 4, 4)).astype(np.uint8))
for resized in (
    image.resize((2, 2), Image.NEAREST),
    image.resize((4, 4), Image.NEAREST),
    ImageOps.fit(image, (2, 2)),
    ImageOps.scale(image, 0.5),
    ImageOps.scale(image, 1),
):
    print(np.array(resized).ravel()[:16].tolist())
