# written for torch 0.3
# A layer with only the attributes that 0.3 saved, in training.
import torch
from torch import nn
from torch.autograd import Variable

net = nn.Sequential(nn.BatchNorm2d(2))
net[0].weight.data.fill_(2)
net[0].running_mean.fill_(0.5)
vars(net[0]).pop("track_running_stats", None)
net[0]._buffers.pop("num_batches_tracked", None)
torch.save(net, "net.pt")
output = torch.load("net.pt").train()(Variable(torch.Tensor([0, 1, 2, 3]).view(1, 2, 1, 2)))
print([round(value, 4) for value in output.data.view(-1).tolist()])
