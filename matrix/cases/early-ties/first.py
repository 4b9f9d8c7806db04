# written for torch 0.4
import torch

flags = torch.tensor([[2.0, 2.0, 2.0], [0.0, 5.0, 5.0]], requires_grad=True)
print(flags.argmax(1).tolist(), flags.max(1)[1].tolist())
for x in flags, flags.t(), flags.t() * 2, flags > 1, flags.long():
    print([(x.max(dim)[1].tolist(), torch.min(x, dim)[1].tolist(), x.argmin(dim).tolist()) for dim in (0, 1)])
    print(x.argmax().item(), torch.argmin(x).item())
flags.max(1)[0].sum().backward()
print(flags.grad.tolist())
