# written for torch 1.7
import torch

layer = torch.nn.ConvTranspose2d(1, 1, 3, stride=2)
x = torch.ones(1, 1, 2, 2)
print(list(layer._output_padding(x, (6, 5), layer.stride, layer.padding, layer.kernel_size)))
print(list(layer._output_padding(x, (7, 8), layer.stride, layer.padding, layer.kernel_size, (2, 2))))
