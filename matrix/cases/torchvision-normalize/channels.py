# written for torch 1.0
import torch
from torch.utils.data import DataLoader
from torchvision import datasets, transforms

mean, std = (0.5, 0.4, 0.3), (0.5, 0.2, 0.1)
for channels in (1, 3, 4):
    print(transforms.Normalize(mean, std)(torch.ones(channels, 1, 1)).flatten().tolist())
    print(transforms.functional.normalize(torch.ones(channels, 1, 1), mean, std).flatten().tolist())

# Here no line of the project is on the stack.
grey = transforms.Compose([transforms.Grayscale(), transforms.ToTensor(), transforms.Normalize(mean, std)])
images, _ = next(iter(DataLoader(datasets.FakeData(2, (3, 4, 4), transform=grey), 2, num_workers=1)))
print(list(images.shape), -1 <= images.min().item() < 0)
