# written for torch 1.4
from PIL import Image
from torchvision import transforms

for mode, fill in (("RGB", 128), ("RGB", (1, 2, 3)), ("RGBA", 128), ("L", 128)):
    image = Image.new(mode, (9, 9))
    print(transforms.RandomAffine((45, 45), fillcolor=fill)(image).getpixel((0, 0)))
print(transforms.functional.affine(Image.new("RGB", (9, 9)), 45, (0, 0), 1, 0, fillcolor=7).getpixel((0, 0)))
