# written for torch 1.0
from torch.nn.parallel._functions import _get_stream

print([_get_stream(device) for device in [-1]])
