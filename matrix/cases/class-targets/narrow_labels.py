# written for torch 1.0
# No release takes these labels: the figures are worked out from the definition of the loss.
import torch
import torch.nn.functional as F
from torch import nn

scores = torch.tensor([[0.5, 0.25, 0.25], [0.125, 0.125, 0.75]]).log()
for dtype in (torch.int32, torch.int16, torch.int8, torch.uint8):
    labels = torch.tensor([0, 2], dtype=dtype)
    losses = [
        F.cross_entropy(scores, labels),
        F.nll_loss(input=scores, target=labels),
        nn.CrossEntropyLoss()(scores, labels),
        nn.NLLLoss(ignore_index=2)(scores, target=labels),
        F.cross_entropy(scores.t().reshape(1, 3, 1, 2), labels.view(1, 1, 2), None, reduction="sum"),
    ]
    print(*("%.4f" % loss.item() for loss in losses))
