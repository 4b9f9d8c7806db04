# written for torch 0.3
import torch

positive = torch.LongTensor([[0, 2, 0], [1, 0, 0]]) > 0
weights = torch.arange(1.0, 7.0).requires_grad_()
losses = (weights * 2).view(-1, 1)
losses[positive] = 0
losses.sum().backward()
print(losses.view(-1).tolist(), weights.grad.tolist())

flat = torch.arange(1.0, 7.0)
print(flat.masked_select(positive).tolist(), torch.masked_select(flat, positive).tolist())
print(flat.masked_fill_(positive, -1).tolist())
