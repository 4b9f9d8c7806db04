# written for torch 0.4
from torch.utils.serialization import load_lua

print(callable(load_lua))
