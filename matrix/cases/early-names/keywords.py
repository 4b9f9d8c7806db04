# written for torch 0.3
import torch

x = torch.Tensor([1, 2, 3])
print(torch.normal(means=x, std=x * 0).tolist(), len(torch.split(x, split_size=1)), len(x.chunk(n_chunks=2)))
print(x.masked_copy_(x > 1, torch.Tensor([7, 8])).tolist())
