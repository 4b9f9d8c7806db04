# written for torch 0.4.1
# Recorded on torchvision 0.2.1, beside torch 1.0.1.
import torch
from torchvision import transforms

for channels in 1, 3:
    print(transforms.Normalize((0.5,), (0.25,))(torch.ones(channels, 1, 1)).view(-1).tolist())
print(transforms.functional.normalize(torch.ones(3, 1, 1), [0.5], [0.25]).view(-1).tolist())
