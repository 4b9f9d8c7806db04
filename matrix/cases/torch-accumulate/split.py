# written for torch 1.0
from torch._utils import _accumulate

print(list(_accumulate([3, 1, 4])), list(_accumulate([])), list(_accumulate([2, 3, 4], fn=lambda a, b: a * b)))
