# written for torch 1.0
import random

from PIL import Image
from torchvision.transforms import RandomResizedCrop

random.seed(1)
image = Image.new("RGB", (17, 12))
for ratio in ((0.5, 0.7), (0.5, 2.0)):
    print([RandomResizedCrop.get_params(image, (0.3, 0.5), ratio) for _ in range(4)])
