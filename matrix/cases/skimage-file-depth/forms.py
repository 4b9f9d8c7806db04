# written for torch 1.0
# needs: skimage
import numpy as np
from PIL import Image
from skimage.io import imread, imsave

ramp = np.array([[0, 1, 2, 3]])
for pixels in (
    ramp / 7 - 0.2,
    ramp,
    ramp.astype(np.uint16),
    ramp.astype(np.uint16) * 99,
    np.dstack([ramp / 7 - 0.2] * 3),
):
    imsave("saved.png", pixels)
    print(np.array(Image.open("saved.png")).tolist())

grey = Image.fromarray(np.uint8(ramp * 80))
for image, name in ((grey.convert("1"), "a.png"), (grey.convert("P"), "a.png"), (grey.convert("LA"), "a.png")):
    image.save(name)
    print(imread(name).dtype, imread(name).tolist())
