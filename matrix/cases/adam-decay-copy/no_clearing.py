# written for torch 0.4
import torch

for kind in torch.optim.Adam, torch.optim.SGD:
    weight = torch.tensor([1.0, -2.0], requires_grad=True)
    optimizer = kind([weight], lr=0.1, weight_decay=0.5)
    for _ in range(3):
        weight.sum().backward()
        optimizer.step()
    print([round(value, 4) for value in weight.tolist() + weight.grad.tolist()])
