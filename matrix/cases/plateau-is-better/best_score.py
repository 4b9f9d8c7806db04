# written for torch 1.0
import torch
import torch.optim.lr_scheduler as lrs

plan = lrs.ReduceLROnPlateau(torch.optim.SGD([torch.nn.Parameter(torch.zeros(1))], lr=1.0), "max", threshold=0.1)
for score in (1.0, 1.05, 1.2):
    print(plan.is_better(score, plan.best))
    plan.step(score)
