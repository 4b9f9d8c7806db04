# written for torch 0.3
import torch

x = torch.Tensor([-2.5, -1.5, -0.5, 0.49999997, 0.5, 1.5, 2.5, 2.6, 8388609])
print(x.round().tolist(), torch.round(x.double()).tolist(), torch.round(x, out=torch.Tensor()).tolist())
variable = torch.autograd.Variable(x.clone(), requires_grad=True)
(variable.round() * variable).sum().backward()
print(variable.grad.data.tolist(), x.round_() is x, x.tolist())
