# written for torch 1.0
import random

names, labels = list("abcde"), list(range(5))
random.shuffle(names, lambda: 0.3)
random.Random().shuffle(labels, random=random.Random(0).random)
print(names, labels)
