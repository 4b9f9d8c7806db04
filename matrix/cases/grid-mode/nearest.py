# written for torch 0.3
import torch
import torch.nn.functional as F
from torch.autograd import Variable

image, grid = Variable(torch.Tensor([[[[0, 1], [2, 3]]]])), Variable(torch.Tensor([[[[0.2, -0.6], [1.5, 0.5]]]]))
for warped in F.grid_sample(image, grid, mode="nearest"), F.grid_sample(image, grid, "nearest", "border"):
    print(["%.4f" % value for value in warped.data.view(-1).tolist()])
