# written for torch 1.0
import torch
import torch.nn.functional as F

torch.manual_seed(0)
logits = torch.tensor([[0.1, 0.5, 0.2], [1.0, 0.0, 0.3]], requires_grad=True)
print([round(value, 4) for value in F.gumbel_softmax(logits, 0.5).view(-1).tolist()])
hard = F.gumbel_softmax(logits, hard=True)
hard[:, 0].sum().backward()
print([round(value, 4) for value in hard.view(-1).tolist() + logits.grad[0].tolist()])
