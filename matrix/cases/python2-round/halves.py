# written for torch 1.0
import math
from math import ceil

import numpy as np
import torch

print([round(x) for x in (0.5, 1.5, 2.5, -2.5, 0.49999999999999994, 7, 1e22)])
print([round(0.125, 2), round(2.675, 2), round(25, -1), round(np.float32(2.5)), round(torch.tensor(0.5))])
print([round(7) / 2, math.floor(7.5) / 2, ceil(-0.5), int(math.ceil(2.5))])
print(sorted(map(round, [0.5, 2.5])))
