# written for torch 1.0
# run with: --cpu
# As a machine with two GPUs saves it. The output is what torch 1.0.1 gives for the layer alone.
import io

import torch
from torch import nn

torch.manual_seed(0)
net = nn.DataParallel(nn.Linear(3, 2))
vars(net).update(device_ids=[0, 1], output_device=0, dim=0)
vars(net).pop("src_device_obj", None)  # came with 1.1
file = io.BytesIO()
torch.save(net, file)
file.seek(0)
print([round(value, 4) for value in torch.load(file)(torch.ones(1, 3))[0].tolist()])
