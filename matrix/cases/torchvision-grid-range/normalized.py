# written for torch 1.0
import numpy as np
import torch
from PIL import Image
from torchvision import utils

images = torch.linspace(-1, 1, 96).view(2, 3, 4, 4)
for options in {}, {"range": (-0.5, 0.5)}, {"scale_each": True}:
    utils.save_image(images, "grid.png", normalize=True, **options)
    print(np.asarray(Image.open("grid.png")).sum())
utils.save_image(images, "grid.png", 1, 0, True)
print(np.asarray(Image.open("grid.png")).sum())
for small in images * 1e-4, list(images * 1e-4), images[0, 0] * 1e-4:
    print(round(utils.make_grid(small, 2, 0, True, None, True).sum().item(), 3))
