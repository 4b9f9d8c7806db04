# written for torch 1.0
# A bool in second place is `symmetric`, not the tolerance.
import torch

m = torch.diag(torch.tensor([0.9, 0.5, 0.0]))
print(int(torch.matrix_rank(m, True)), int(torch.matrix_rank(m, False)))
