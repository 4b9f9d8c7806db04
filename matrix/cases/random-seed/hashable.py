# written for torch 1.0
import random

import numpy as np
import torch

for seed in (np.int64(7), np.int32(-7), np.uint32(2**31), np.float32(0.5), 7, "seven"):
    random.seed(seed)
    generator = random.Random()
    generator.seed(a=seed)
    print(random.getrandbits(30), generator.getrandbits(30), random.Random(seed).getrandbits(30))

random.seed(torch.LongTensor(1).random_()[0] + 1)
print(0 <= random.random() < 1)
