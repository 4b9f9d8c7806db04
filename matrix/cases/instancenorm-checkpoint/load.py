# written for torch 0.3
import torch

torch.nn.InstanceNorm2d(2).load_state_dict({"running_mean": torch.zeros(2), "running_var": torch.ones(2)})
