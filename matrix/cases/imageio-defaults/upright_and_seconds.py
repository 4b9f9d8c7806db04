# written for torch 1.0
import imageio
import numpy as np
from PIL import Image

turned = b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"
Image.new("RGB", (4, 2)).save("turned.jpg", exif=turned)
Image.new("RGB", (4, 2)).save("plain.jpg")
Image.new("1", (2, 1), 1).save("bits.png")
Image.new("L", (2, 1), 7).convert("P").save("greys.png")
print([imageio.imread(name).shape for name in ("turned.jpg", "plain.jpg")])
print([imageio.imread(name).tolist() for name in ("bits.png", "greys.png")])
frames = [np.full((2, 2, 3), level, np.uint8) for level in (0, 200)]
imageio.mimsave("slow.gif", frames, "GIF", duration=0.5)
imageio.mimsave("fast.gif", frames, fps=20)
print([Image.open(name).info.get("duration") for name in ("slow.gif", "fast.gif")])
