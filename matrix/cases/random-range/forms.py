# written for torch 1.0
import torch

torch.manual_seed(1)
for bounds in ((0, 2**31 - 1), (2**28,), (5, 2**32), (0, 2**32), (-(2**30), 2**30), (100,), ()):
    print(torch.LongTensor(3).random_(*bounds).tolist())
print(torch.randint(2**30, (2,)).tolist(), torch.randint(7, high=2**31, size=(1, 2)).tolist())
print(torch.randint_like(torch.LongTensor(2), 2**30).tolist(), round(torch.rand(1).item(), 4))
