# written for torch 1.2
import numpy as np
import torch
from PIL import Image
from torchvision import transforms, utils

samples = torch.tensor([-0.5, 0.0, 0.5, 2.0]).view(2, 1, 1, 2)
print(utils.make_grid(samples, padding=0, normalize=True, range=(-1, 1))[0].tolist())
utils.save_image(samples.sign(), "samples.png", padding=0, normalize=True, range=(-1, 0))
print(np.array(Image.open("samples.png"))[..., 0].tolist())

image = Image.fromarray((np.arange(16).reshape(4, 4) * 15).astype(np.uint8))
colour = image.convert("RGB")  # torchvision 0.5 cannot rotate a grey image at all
for resample in (False, Image.BILINEAR, Image.BICUBIC):
    print(np.array(transforms.RandomRotation((30, 30), resample=resample)(colour))[..., 0].tolist())
print(np.array(transforms.functional.rotate(colour, 30, resample=Image.BILINEAR))[..., 0].tolist())
print(np.array(transforms.functional.affine(image, 0, (1, 0), 1, 0, resample=0, fillcolor=7)).tolist())
white = Image.new("L", (9, 9), 255)
print(transforms.RandomAffine(0, scale=(0.5, 0.5), resample=Image.NEAREST, fillcolor=7)(white).getpixel((0, 0)))
