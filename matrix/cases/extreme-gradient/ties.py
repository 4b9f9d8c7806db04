# written for torch 1.0
import torch

for reduce in (lambda x: x.max(), lambda x: torch.min(x), lambda x: x.median(), lambda x: x[:3].max()):
    x = torch.tensor([1.0, 1.0, 3.0, 3.0, 3.0], requires_grad=True)
    result = reduce(x)
    (2 * result).backward()
    print(result.item(), x.grad.tolist())
