# written for torch 1.7
import torch
from torch.nn.modules.linear import _LinearWithBias

torch.manual_seed(0)
projection = _LinearWithBias(3, 2)
print(sorted(projection.state_dict()), ["%.4f" % v for v in projection(torch.ones(3)).tolist()])
