# written for torch 1.0
import numpy as np
from PIL import Image, ImageDraw

for corners in ((5, 4, 1, 2), [(1, 4), (5, 2)], (1, 2, 5, 4)):
    image = Image.new("L", (8, 6))
    ImageDraw.Draw(image).rectangle(corners, 1, outline=2)
    print(np.asarray(image).sum(0).tolist())
