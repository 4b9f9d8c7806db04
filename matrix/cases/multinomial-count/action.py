# written for torch 0.3
import torch

probs = torch.autograd.Variable(torch.Tensor([[0, 1], [1, 0]]))
print(probs.multinomial().data.tolist(), torch.multinomial(probs).data.tolist())
print(probs.multinomial(2, True).data.tolist())
