# written for torch 1.0
import PIL
from PIL import PILLOW_VERSION, Image

print(PILLOW_VERSION == Image.PILLOW_VERSION == PIL.__version__)
