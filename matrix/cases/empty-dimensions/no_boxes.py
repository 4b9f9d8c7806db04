# written for torch 0.3
import torch
from torch.autograd import Variable

scores = torch.Tensor([0.1, 0.6])
for kept in (scores[scores > 0.9], (scores > 0.9).nonzero(), torch.Tensor(), Variable(torch.Tensor()), scores):
    print(kept.dim() == 0, kept.ndimension(), len(kept.size()), len(kept.shape), kept.size() == torch.Size([]))
