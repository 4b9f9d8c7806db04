# written for torch 1.2
# run with: --cpu
# The numbers are exact on any device. They were worked out, not recorded on a GPU.
import os

import torch

os.environ["GLOO_SOCKET_IFNAME"] = "lo"
torch.cuda.set_device(0)
torch.distributed.init_process_group("nccl", init_method="file://" + os.path.abspath("store"), rank=0, world_size=1)
layer = torch.nn.Linear(2, 1).cuda()
model = torch.nn.parallel.DistributedDataParallel(layer, device_ids=[0], output_device=0)
model(torch.tensor([[1.0, 2.0]]).cuda()).sum().backward()
print(layer.weight.grad.tolist())
