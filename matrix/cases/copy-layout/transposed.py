# written for torch 1.0
import torch

votes = torch.tensor([[1.0, 1, 0], [1, 1, 0], [0, 1, 0]]).t()
for x in votes.clone(), votes.long(), votes.to(torch.float64), votes.type(torch.IntTensor), votes.float():
    print(x.stride(), x.max(1)[1].tolist())
