# written for torch 1.2
import torch

for kind in (torch.optim.Adam, torch.optim.AdamW):
    for options in ({"eps": 0.01}, {"eps": 0.1, "amsgrad": True, "weight_decay": 0.1, "betas": (0.5, 0.9)}):
        early, late, tiny = (torch.nn.Parameter(torch.ones(1)) for _ in range(3))
        opt = kind([{"params": [early, late]}, {"params": [tiny], "eps": 1e-8}], lr=0.1, **options)
        plan = torch.optim.lr_scheduler.LambdaLR(opt, lambda epoch: 0.9**epoch)
        for turn in range(6):
            opt.zero_grad()
            loss = early**2 + 1e-7 * tiny**2
            (loss + late**2 if turn > 2 else loss).sum().backward()
            opt.step()
            plan.step()
        print([round(each.item(), 4) for each in (early, late, tiny)], [group["eps"] for group in opt.param_groups])
