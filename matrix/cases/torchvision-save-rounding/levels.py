# written for torch 1.0
import numpy as np
import torch
from PIL import Image
from torchvision.utils import save_image

images = torch.linspace(-0.1, 1.1, 6).view(6, 1, 1, 1)


def show():
    print(np.asarray(Image.open("grid.png"))[:, :, 0].tolist())


save_image(images, "grid.png", padding=0)
show()
save_image(images, "grid.png", 2, 0, True, (-0.3, 1.3))
show()
save_image(images[2].repeat(1, 2, 2), filename="grid.png", normalize=True, range=(-0.3, 1.3))
show()
