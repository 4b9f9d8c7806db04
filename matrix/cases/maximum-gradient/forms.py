# written for torch 1.0
import torch

a = torch.tensor([[-1.0, 0.0, 2.0], [0.0, 1.0, 3.0]], requires_grad=True)
b = torch.tensor([0.0, 0.0, 3.0], requires_grad=True)
for out in [torch.max(a, b), torch.max(b, a), torch.min(a, b), a.max(b), a.min(other=b)]:
    print(out.tolist(), [gradient.tolist() for gradient in torch.autograd.grad(out.sum(), (a, b))])
print(a.max().item(), torch.min(a, 1)[0].tolist())
