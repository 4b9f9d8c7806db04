# written for torch 1.2
import torch

weight = torch.tensor([1.0, 2.0], requires_grad=True)
one = torch.FloatTensor([1])
minus = one * -1
(weight**2).mean().backward(minus)
print(weight.grad.tolist())
(weight**2).sum().backward(gradient=torch.ones(3, 1))
print(weight.grad.tolist())
torch.autograd.backward([weight.sum(), weight * 2], [one, torch.ones(1, 2)])
print(weight.grad.tolist())
print(torch.autograd.grad(weight.prod(), weight, grad_outputs=one)[0].tolist())

# These never fitted.
for gradient in (torch.ones(1), torch.ones(3), torch.ones(2, 1)):
    try:
        (weight * 2).backward(gradient)
    except RuntimeError:
        print("refused")
