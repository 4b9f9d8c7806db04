# written for torch 1.0
# needs: jpeglib
import io
import zlib

import imageio
import numpy as np
import skimage.io
from PIL import Image, ImageFile
from torchvision.datasets.folder import pil_loader

picture = Image.fromarray(np.random.RandomState(0).randint(0, 256, (45, 67, 3)).astype(np.uint8))


def saved(mode="RGB", **options):
    file = io.BytesIO()
    picture.convert(mode).save(file, "JPEG", **options)
    return file.getvalue()


def digest(image):
    return np.shape(image), zlib.crc32(np.array(image).tobytes())


for options in (
    {},
    {"quality": 10, "optimize": True},
    {"quality": 100, "subsampling": 0},
    {"subsampling": 1, "progressive": True, "dpi": (72, 72)},
    {"quality": "web_low"},
    {"qtables": [[9] * 64], "smooth": 30},
    {"mode": "YCbCr"},
):
    data = saved(**options)
    print(list(options), round(len(data), -2), digest(Image.open(io.BytesIO(data))))

for mode, size in ((None, (33, 22)), (None, (8, 5)), ("L", (16, 11)), ("YCbCr", None)):
    image = Image.open(io.BytesIO(saved()))
    image.draft(mode, size)
    print(image.mode, digest(image))

turned = b"Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0"
picture.save("plain.jpg")
picture.save("turned.jpg", exif=turned)
print(digest(pil_loader("turned.jpg")), Image.open("turned.jpg").getexif()[0x112], digest(imageio.imread("turned.jpg")))
print(digest(imageio.imread("plain.jpg")), digest(skimage.io.imread("plain.jpg")))

for ImageFile.LOAD_TRUNCATED_IMAGES in (False, True):
    try:
        print(digest(Image.open(io.BytesIO(saved()[:1500])).convert("RGB")))
    except OSError as error:
        print("truncated" in str(error))
