# written for torch 1.4
from PIL import Image
from torchvision import transforms

for mode in ("RGB", "RGBA", "L"):
    image = Image.new(mode, (2, 2))
    print(transforms.Pad(1, fill=128)(image).getpixel((0, 0)), transforms.functional.pad(image, 1, 7).getpixel((0, 0)))
image = Image.new("RGB", (2, 2))
print(transforms.RandomCrop(4, padding=1, fill=255)(image).getpixel((0, 0)))
print([transforms.Pad(1, fill)(image).getpixel((0, 0)) for fill in (0, (1, 2, 3), 0x030201)])
