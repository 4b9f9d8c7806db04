# written for torch 1.0
import random

random.seed(0)
print(random.sample({30, 1, 200, 4}, 2), random.sample({"b": 1, "a": 2, "c": 3}.keys(), k=2))
print(random.Random(1).sample(population=frozenset(range(50)), k=3), random.sample(range(9), 2))
