# written for torch 1.0
import random
import zlib

import torch

x = torch.tensor([1.0, 0, 1, 1, 0, 1, 0, 1], requires_grad=True)
print([x.topk(k)[1].tolist() for k in (1, 2, 3, 6)], torch.topk(x, k=2, largest=False)[1].tolist())
x.topk(2)[0].sum().backward()
print(x.grad.tolist())

random.seed(0)
for size in 2, 3, 11, 12, 13, 40, 200:
    votes = torch.tensor([int(random.random() * 4) for _ in range(6 * size)]).view(2, size, 3)
    picks = [votes.topk(k, 1, largest)[1].tolist() for k in (1, size // 2, size) for largest in (True, False)]
    print(size, zlib.crc32(repr(picks).encode()))
