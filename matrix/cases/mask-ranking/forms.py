# written for torch 1.0
import torch

ends = torch.tensor([[4, 9, 0], [0, 3, 3]]) == 0
print(ends.argmax(1).tolist(), torch.argmax(ends, dim=1).tolist(), (~ends).argmin(1).tolist())
print([part.tolist() for part in ends.topk(1)])
