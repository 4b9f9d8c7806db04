# written for torch 0.3
import torch
import torch.nn.functional as F
from torch import nn
from torch.autograd import Variable

a, b = Variable(torch.Tensor([[0.5], [2], [-1], [0]])), Variable(torch.Tensor([[1], [0], [3], [0.25]]))
y = Variable(torch.Tensor([1, -1, -1, 1]))
losses = [
    F.margin_ranking_loss(a, b, y),
    nn.MarginRankingLoss(0.5)(a, b, y),
    F.margin_ranking_loss(a.view(2, 2), b.view(2, 2), y.view(2, 2), 0.5),
    nn.MarginRankingLoss(0.5, size_average=False)(a.view(2, 2), b.view(2, 2), y.view(2, 2)),
    F.hinge_embedding_loss(a, y),
    nn.HingeEmbeddingLoss(0.5)(a, y),
]
print(["%.4f" % float(loss) for loss in losses])
