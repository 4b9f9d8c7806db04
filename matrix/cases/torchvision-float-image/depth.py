# written for torch 1.4
import numpy as np
import torch
from torchvision import transforms

depth = np.array([[0.5, 2.0], [30.0, 400.0]], dtype=np.float32)
to_image = transforms.ToPILImage()
for image in (to_image(depth), to_image(depth[:, :, None]), to_image(np.uint8([[3]])), to_image(torch.ones(1, 1, 1))):
    print(image.mode, np.asarray(image).tolist())
