# written for torch 1.4
import torch

votes = torch.tensor([[1.0, 1, 0], [1, 1, 0], [0, 1, 0]])
for x in votes, votes.t(), votes[:, :2], votes[:, 1]:
    print(x.argmax(0).tolist(), torch.argmin(x, dim=-1).tolist(), x.argmax().item())
