# written for torch 0.3
# recorded with torchvision 0.2.0
import numpy as np
import torch
from PIL import Image
from torchvision import utils

images = torch.linspace(-1, 1, 96).view(2, 3, 4, 4)
utils.save_image(images, "grid.png", normalize=True)
print(np.asarray(Image.open("grid.png")).max())
print("%.3f" % utils.make_grid(images * 1e-4, normalize=True).sum())
