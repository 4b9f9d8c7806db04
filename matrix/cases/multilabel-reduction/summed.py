# written for torch 0.4
import torch
import torch.nn.functional as F

# Each of the six scores adds log(2).
scores, target = torch.zeros(2, 3), torch.ones(2, 3)
print(round(F.multilabel_soft_margin_loss(scores, target, size_average=False).item(), 4))
print(tuple(torch.nn.MultiLabelSoftMarginLoss(reduce=False)(scores, target).shape))
print(round(F.multilabel_soft_margin_loss(scores, target).item(), 4))
