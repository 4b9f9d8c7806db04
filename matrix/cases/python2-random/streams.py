# written for torch 1.0
import random
from random import choice

random.seed(1)
print([random.randint(0, 9), random.randrange(5, 50, 5), choice("abcdef"), int(random.random() * 1e6)])
print([random.sample(range(10), 3), random.sample(xrange(1000), 3)])
print("%d %d" % (random.randrange(2**64), random.randrange(2**70)))
for seed in (7, "split", u"x", "", 0.5, 1234.25, 3.0):
    generator, order = random.Random(seed), list(range(8))
    generator.shuffle(order)
    print(order)
random.seed("split")
print(random.randint(0, 999))
