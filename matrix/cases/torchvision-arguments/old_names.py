# written for torch 1.2
import numpy as np
import torch
from PIL import Image
from torchvision.transforms import functional
from torchvision.utils import save_image

images = torch.linspace(-0.1, 1.1, 6).view(6, 1, 1, 1)


def show():
    print(np.asarray(Image.open("grid.png"))[:, :, 0].tolist())


save_image(images, "grid.png", 3, 0)
show()
save_image(images, filename="grid.png", padding=0)
show()
print(functional.crop(Image.open("grid.png"), i=0, j=2, h=1, w=3).size)
