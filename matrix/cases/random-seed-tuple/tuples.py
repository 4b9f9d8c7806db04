# written for torch 1.0
import random

for seed in ((), (1, 2), (-1, 0.5, (3, 2**70))):
    random.seed(seed)
    print(random.random())
random.seed((3, 4))
print(random.Random((5, 6)).random(), random.random())
