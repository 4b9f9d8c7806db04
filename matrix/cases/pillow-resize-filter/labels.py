# written for torch 1.0
import numpy as np
from PIL import Image, ImageOps

labels = Image.fromarray((np.arange(24).reshape(4, 6) % 5 * 50).astype(np.uint8))
labels.save("labels.png")
for image in (labels, Image.open("labels.png"), labels.convert("F")):
    print(np.array(image.resize((4, 3))).tolist(), np.array(image.resize(size=(7, 1), box=(0, 0, 3, 2))).tolist())
print(np.array(Image.new("RGBA", (2, 2), (200, 100, 50, 9)).resize((1, 1))).tolist())
print(np.array(labels.resize((3, 2), Image.BILINEAR)).tolist())
for resized in (ImageOps.fit(labels, (2, 2)), ImageOps.pad(labels, (3, 2)), ImageOps.scale(labels, 0.5)):
    print(np.array(resized).tolist())
