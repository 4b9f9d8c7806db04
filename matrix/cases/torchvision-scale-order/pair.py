# written for torch 0.2
# recorded with torchvision 0.1.9, on torch 1.0.1
from PIL import Image
from torchvision import transforms

print(transforms.Scale((2, 5))(Image.new("RGB", (12, 8))).size)
