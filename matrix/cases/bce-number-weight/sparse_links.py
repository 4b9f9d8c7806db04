# written for torch 0.4.1
# What it prints was worked out from the formula in that release's documentation, and not recorded there.
import numpy as np
import torch
import torch.nn.functional as F

scores = torch.tensor([-1.0, 0.5, 2.0], requires_grad=True)
links = torch.tensor([1.0, 0.0, 1.0])
loss = F.binary_cross_entropy_with_logits(scores, links, pos_weight=np.float64(3))
loss.backward()
print("%.4f" % loss.item(), "%.4f %.4f %.4f" % tuple(scores.grad.tolist()))
print("%.4f" % F.binary_cross_entropy_with_logits(scores, links, 2, reduction="sum", pos_weight=0.5).item())
