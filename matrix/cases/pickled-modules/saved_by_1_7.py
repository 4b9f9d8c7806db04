# written for torch 1.7
import os

import torch

path = os.path.join(os.path.dirname(os.path.abspath(__file__)), "fixtures", "1.7.pth")
for name, (layer, inputs) in torch.load(path).items():
    output = layer(*inputs) if inputs else list(layer.parameters())[-1] * len(layer)
    output = output[0] if isinstance(output, tuple) else output
    print(name, list(output.shape), ["%.4f" % value for value in output.reshape(-1)[:4].tolist()], bool(repr(layer)))
