# written for torch 0.3
import torch
import torch.nn.functional as F
from torch.autograd import Variable

values, returns = Variable(torch.zeros(2, 1)), Variable(torch.zeros(2))
values += Variable(torch.Tensor([[1.0], [4.0]]))
returns += Variable(torch.Tensor([1.0, 2.0]))
print(float(F.mse_loss(values, returns)), float(F.l1_loss(values, returns)), float(F.smooth_l1_loss(values, returns)))
print(torch.nn.MSELoss(reduce=False)(values, returns).data.tolist(), float(torch.nn.L1Loss()(returns, values)))
shares = Variable(torch.Tensor([0.25, 0.75]))
for loss in (F.kl_div, F.soft_margin_loss, F.multilabel_soft_margin_loss, torch.nn.KLDivLoss()):
    print("%.4f" % float(loss(-values, shares)))
# A target that needs gradients was broadcast then too.
returns.requires_grad = True
print(float(F.mse_loss(values, returns)))
