# written for torch 1.0
import torch
import torch.nn.functional as F
from torch import nn


def show(loss_of, *values):
    x = torch.tensor(values, requires_grad=True)
    loss = loss_of(x * 1).sum()
    loss.backward()
    print(round(loss.item(), 4), [round(value, 4) + 0 for value in x.grad.view(-1).tolist()])


signs = torch.tensor([1.0, -1, 1, 1])
show(lambda x: F.margin_ranking_loss(x, torch.zeros(4), signs), 0.0, 0, 1, -1)
show(lambda x: nn.MarginRankingLoss(1, reduction="none")(torch.zeros(4), x, signs), -1.0, 1, 0, -2)
show(lambda x: nn.HingeEmbeddingLoss()(x, -signs), 1.0, 1, 0, 2)
show(lambda x: F.cosine_embedding_loss(x, torch.tensor([[0.0, 1]]), -torch.ones(1)), [1.0, 0])
show(lambda x: F.triplet_margin_loss(torch.zeros(1, 2), x, torch.tensor([[0.0, 2]]), eps=0), [1.0, 0])
