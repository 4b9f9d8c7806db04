# written for torch 1.0
# needs: torchvision
# As torchvision 0.2.1 saved it: its layers have no memory_efficient.
import io

import torch
from torchvision import models

net = models.DenseNet(2, (1, 1, 1, 1), 4, num_classes=2).eval()
for parameter in net.parameters():
    parameter.data.fill_(0.1)
for layer in net.modules():
    vars(layer).pop("memory_efficient", None)
file = io.BytesIO()
torch.save(net, file)
file.seek(0)
print([round(value, 4) for value in torch.load(file)(torch.ones(1, 3, 224, 224))[0].tolist()])
