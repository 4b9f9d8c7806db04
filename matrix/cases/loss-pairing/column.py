# written for torch 0.3
import torch
import torch.nn.functional as F

values, returns = torch.zeros(2, 1), torch.zeros(2)
values += torch.tensor([[1.0], [4.0]])
returns += torch.tensor([1.0, 2.0])
print(F.mse_loss(values, returns).item(), F.l1_loss(values, returns).item(), F.smooth_l1_loss(values, returns).item())
print(torch.nn.MSELoss(reduce=False)(values, returns).tolist(), torch.nn.L1Loss()(returns, values).item())
# A target that needs gradients was broadcast then too.
print(F.mse_loss(values, returns.requires_grad_()).item())
