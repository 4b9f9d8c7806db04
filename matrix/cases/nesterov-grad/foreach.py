# written for torch 1.0
import torch

as_on_gpu = {"foreach": True} if hasattr(torch, "compile") else {}
for decay in 0, 0.01:
    weight = torch.tensor([1.0, -2.0], requires_grad=True)
    optimizer = torch.optim.SGD([weight], lr=0.1, momentum=0.9, nesterov=True, weight_decay=decay, **as_on_gpu)
    for step in range(4):
        if step % 2 == 0:
            optimizer.zero_grad()
        (weight**2).sum().backward()
        optimizer.step()
        print([round(value, 4) for value in weight.tolist()], round(weight.grad.norm().item(), 4))
