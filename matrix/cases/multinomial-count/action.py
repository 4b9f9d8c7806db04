# written for torch 0.3
import torch

probs = torch.tensor([[0.0, 1.0], [1.0, 0.0]])
print(probs.multinomial().tolist(), torch.multinomial(probs).tolist())
print(probs.multinomial(2, True).tolist())
