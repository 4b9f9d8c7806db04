# written for torch 1.0
# needs a processor that is not Intel's
import torch

torch.manual_seed(0)
for p in 0.5, torch.full((3, 6), 0.5):
    print(torch.zeros(6, 3).t().bernoulli_(p).long().tolist())
print(torch.nn.functional.dropout(torch.ones(6, 3).t()).long().tolist())
