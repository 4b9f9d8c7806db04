# written for torch 1.0
import torch
import torchvision

torch.manual_seed(0)
block = torchvision.models.resnet.BasicBlock(2, 2)
print(["%.4f" % value for value in block.bn2.weight.tolist()], torch.randperm(6).tolist())
