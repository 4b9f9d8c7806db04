# written for torch 1.2
import torch
import torch.optim.lr_scheduler as lrs

MAKERS = [
    lambda opt: lrs.StepLR(opt, 2, 0.5),
    lambda opt: lrs.MultiStepLR(opt, [0, 2, 2, 5], gamma=0.5),
    lambda opt: lrs.ExponentialLR(opt, 0.8),
    lambda opt: lrs.CosineAnnealingLR(opt, 3, eta_min=10),
]
for make in MAKERS:
    saved = None
    for sitting in ("fresh", "replayed", "warmed up by hand"):
        opt = torch.optim.SGD([torch.nn.Parameter(torch.zeros(1))], lr=100.0)
        plan = make(opt)
        if sitting == "replayed":
            opt.load_state_dict(saved)
        elif sitting != "fresh":
            opt.param_groups[0]["lr"] = 20.0
        for _ in range(5):
            opt.step()
            plan.step()
            print(sitting, plan.last_epoch, "%.4f %.4f" % (opt.param_groups[0]["lr"], plan.get_lr()[0]))
        saved = opt.state_dict()
    plan.step(3)
    print("at a given epoch", "%.4f" % opt.param_groups[0]["lr"])
