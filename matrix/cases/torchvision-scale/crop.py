# written for torch 1.0
from PIL import Image
from torchvision import transforms
from torchvision.transforms import functional

image = Image.new("RGB", (12, 8))
print(transforms.RandomSizedCrop(4)(image).size, transforms.Scale((2, 5), Image.BICUBIC)(image).size)
print(functional.scale(image, 4).size)
