# written for torch 0.4
import torch

layer = torch.nn.ConvTranspose2d(1, 1, 3, stride=2)
print(list(layer._output_padding(torch.ones(1, 1, 2, 2), (6, 5))))
