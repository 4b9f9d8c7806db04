# written for torch 1.2
import torch
from torchvision.models.resnet import load_state_dict_from_url as reexported
from torchvision.models.utils import load_state_dict_from_url

print(load_state_dict_from_url is reexported is torch.hub.load_state_dict_from_url)
