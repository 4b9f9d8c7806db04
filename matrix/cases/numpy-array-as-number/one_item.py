# written for torch 1.7
import math

import numpy as np

width = np.frombuffer(np.int32(640).tobytes(), np.int32, count=1)
state = np.array([[10.5], [4.0]])
print(int(width), float(state[0]), complex(state[1]), math.sqrt(state[1]), np.float(state[:1]), np.arange(state[1]))
print("%d" % width, "%5.1f%% of %s, %*d" % (state[0], width, 4, width), "%s" % width)
table = np.zeros((2, 2))
table[0, 0] = width
table[0][1] += state[0]
table[1, 0], table[1, 1] = state
print(table.tolist())

# Other holders keep the array, and longer arrays are still no numbers.
objects, plain = np.empty(1, object), [0]
objects[0] = plain[0] = width
print(objects[0].shape, plain[0].shape)
try:
    float(state)
except TypeError:
    print("refused")
try:
    table[0, 0] = state
except ValueError:
    print("refused", table[0, 0])
