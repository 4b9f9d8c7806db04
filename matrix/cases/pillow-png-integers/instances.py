# written for torch 1.0
import numpy as np
from PIL import Image

Image.fromarray(np.array([[-1, 1000, 40000, 70000]], np.int32)).save("ids.png")
print(np.array(Image.open("ids.png")).tolist())
try:
    Image.fromarray(np.ones((1, 1), np.float32)).save("floats.png")
except OSError:
    print("refused")
