# written for torch 1.7
import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(0)
layer, x, activation = nn.Linear(4, 4), torch.randn(3, 4), nn.ReLU()


def show(y):
    layer.zero_grad()
    y.pow(2).mean().backward()
    print([round(value, 4) + 0 for value in layer.bias.grad.tolist()])


y = F.relu(layer(x))
y += x
show(y)
y = activation(layer(x))
y[:, 0] = 1
show(y)
show(torch.relu(layer(x)).mul_(2))
show(layer(x).relu().add_(x))

# In place it still works on its input.
y = layer(x)
print(F.relu(y, inplace=True) is y, nn.ReLU(True)(y) is y, F.relu(torch.tensor([-1, 2])).tolist())
