# written for torch 0.3
import torch

flags = torch.Tensor([[2, 2, 2], [0, 5, 5], [2, 0, 0]])
for x in flags, flags.t(), flags > 1:
    print([(x.max(dim)[1].tolist(), torch.min(x, dim)[1].tolist()) for dim in (0, 1)])
