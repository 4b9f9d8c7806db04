# written for torch 1.1
import torch

matrix = torch.tensor([[4.0, 1.0], [1.0, 3.0]], requires_grad=True)
torch.potrf(matrix).sum().backward()
print([round(value, 4) for value in matrix.grad.flatten().tolist()])
