# written for torch 1.0
from PIL import Image
from PIL.Image import CUBIC

print(int(Image.LINEAR), int(CUBIC), Image.isImageType(Image.new("L", (1, 1))), Image.isImageType([]))
