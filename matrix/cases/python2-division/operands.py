# written for torch 1.0
import numpy as np
import torch

import helpers

calls = []


def key():
    calls.append(1)
    return "a"


class Box(object):
    size = 9


n, box, table = 7, Box(), {"a": 9}
print("%r %r %r %r %r" % (n / 2, -n / 2, n / 2.0, True / 2, n / 2 / 2 * 1.0))
n /= 2
box.size /= 2
table[key()] /= 2
print("%r %r %r %r" % (n, box.size, table["a"], calls))
counts = same = np.array([7, -7])
counts /= 2
print("%s %s %s" % (same.tolist(), (counts / 2).tolist(), (counts / 2.0).tolist()))
print("%s %s %s" % (np.int64(7) / 2, 7 / np.uint8(2), np.float32(7) / 2))
print("%s %s" % (np.divide([7, 9], 2).tolist(), np.divide(7.0, 2)))
index, weights = torch.tensor([7, 9]), torch.tensor([7.0])
alias = weights
weights /= 2
print("%s %s %s" % ((index / n).tolist(), alias.tolist(), torch.zeros(6).size(0) / 4))
print("%r %r" % (helpers.half(7), [size / 2 for size in (3, 5)]))
