# written for torch 1.0
import numpy as np
import torch

flat = torch.tensor([5, 7])
part = flat
part %= 3
print(flat.tolist(), part.tolist())

# An item and an array were always changed in place.
flat[1:] %= 3
array = same = np.array([5, 7])
same %= 3
print(flat.tolist(), array.tolist())
