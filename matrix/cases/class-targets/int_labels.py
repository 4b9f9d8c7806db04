# written for torch 1.0
# No release takes these labels: the figure is the logarithm of 2.
import torch
import torch.nn.functional as F

print("%.4f" % F.cross_entropy(torch.zeros(1, 2), torch.IntTensor([1])).item())
