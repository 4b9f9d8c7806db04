# written for torch 1.0
import random

import numpy as np

random.seed(0)
print(random.randint(0, 64 / 2), random.randrange(1e6), random.randrange(0.0, 20, step=5.0))
print(random.Random(1).randint(a=np.float32(2), b=np.floor(9.5)))
try:
    random.randint(0, 2.5)
except ValueError:
    print("2.5 is not whole")
