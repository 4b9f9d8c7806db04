# written for torch 1.7
import torch
import torch.nn.functional as F


def show(loss, tensor):
    (gradient,) = torch.autograd.grad(loss.sum(), tensor)
    print([round(value, 4) + 0 for value in loss.view(-1).tolist() + gradient.view(-1).tolist()])


scores = torch.tensor([[-1.0, -0.5, -2.0]], requires_grad=True)
masked = torch.tensor([[-1.0, -float("inf"), -2.0]], requires_grad=True)
target = torch.tensor([[0.7, 0.0, 0.3]])
show(F.kl_div(scores, torch.tensor([[0.7, -0.2, 0.5]]), reduction="sum"), scores)
show(torch.nn.KLDivLoss(reduction="batchmean")(masked, target), masked)
show(F.kl_div(masked, target, reduction="none"), masked)
show(F.kl_div(scores, scores.detach() * 2, reduction="sum", log_target=True), scores)
show(F.kl_div(scores, target.requires_grad_(), reduction="sum"), target)
