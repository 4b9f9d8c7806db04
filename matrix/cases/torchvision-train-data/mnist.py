# written for torch 1.0
import torch
from torchvision import datasets


class Few(datasets.MNIST):
    def __init__(self):
        self.train, self.transform, self.target_transform = True, None, None
        self.train_data = torch.zeros(4, 28, 28, dtype=torch.uint8)
        self.train_labels = torch.tensor([3, 1, 4, 1])


digits = Few()
keep = digits.train_labels != 1
digits.train_data, digits.train_labels = digits.train_data[keep], digits.train_labels[keep]
print([int(digits[index][1]) for index in range(len(digits))])
