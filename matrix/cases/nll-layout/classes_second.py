# written for torch 1.0
import torch
import torch.nn.functional as F

torch.manual_seed(0)
scores = torch.randn(2, 3, 3, 2, requires_grad=True)
target = (torch.rand(2, 3, 3) > 0.5).long()
for loss in (
    F.nll_loss(scores.permute(0, 3, 1, 2), target, reduction="sum"),
    torch.nn.NLLLoss(torch.tensor([0.3, 2.0]))(F.log_softmax(scores, 3).permute(0, 3, 1, 2), target),
):
    loss.backward()
    print(round(loss.item(), 4), round(scores.grad.abs().sum().item(), 4))
