# written for torch 1.0
import torch
from torchvision import transforms
from torchvision.transforms import functional

batch = torch.ones(2, 1, 1, 1)
normalize = transforms.Normalize((0.5,), (0.25,))
for image in batch:
    normalize(image)
functional.normalize(batch[0], (1,), (4,))
print(batch.flatten().tolist())
