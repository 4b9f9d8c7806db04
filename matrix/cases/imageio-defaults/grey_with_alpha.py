# written for torch 1.0
import imageio
from PIL import Image

Image.new("LA", (2, 1), (7, 9)).save("grey.png")
print(imageio.imread("grey.png").tolist())
