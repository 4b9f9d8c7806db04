# written for torch 1.4
import torch

for name, options in (("SGD", {"momentum": 0.9}), ("Adam", {}), ("AdamW", {}), ("RMSprop", {})):
    weight = torch.tensor([1.0, -2.0], requires_grad=True)
    optimizer = getattr(torch.optim, name)([weight], lr=0.1, weight_decay=0.5, **options)
    for _ in range(3):
        weight.sum().backward()
        optimizer.step()
    numbers = [round(value, 4) for value in weight.tolist() + weight.grad.tolist()]
    print(name, numbers, optimizer.param_groups[0]["weight_decay"])


def closure():
    optimizer.zero_grad()
    loss = weight.sum()
    loss.backward()
    return loss


optimizer = torch.optim.SGD([weight], lr=0.1, weight_decay=0.5)
print(round(optimizer.step(closure).item(), 4), round(weight.sum().item(), 4))
