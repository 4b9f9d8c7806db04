# written for torch 1.0
import torch
from torchvision.models.vgg import cfg
from torchvision.transforms.functional import _is_tensor_image
from torchvision.transforms.transforms import _pil_interpolation_to_str

print(cfg["A"], _is_tensor_image(torch.ones(1, 2, 2)), _is_tensor_image(torch.ones(2, 2)), _pil_interpolation_to_str[3])
