# written for torch 1.0
import torch

votes = torch.tensor([[1.0, 1, 0], [1, 1, 0], [0, 1, 0]])
for name, x in ("contiguous", votes), ("transposed", votes.t()), ("sliced", votes[:, :2]), ("doubled", votes.t() * 2):
    print(name, [part.tolist() for dim in (0, 1) for part in (x.max(dim)[1], x.min(dim)[1])])
print("compared", (votes.t() > 0).max(1)[1].tolist())
print("NaN", torch.tensor([[1.0, float("nan"), float("nan")], [2, 2, 1]]).max(1)[1].tolist())
