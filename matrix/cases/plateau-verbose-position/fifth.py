# written for torch 1.0
import contextlib
import io

import torch
import torch.optim.lr_scheduler as lrs

for more in ([True], [False], [False, 0.5, "abs", 1, 0.3]):
    opt = torch.optim.SGD([torch.nn.Parameter(torch.zeros(1))], lr=1.0)
    plan = lrs.ReduceLROnPlateau(opt, "min", 0.5, 0, *more)
    for loss in (5.0, 4.0, 3.9, 3.89999, 3.0, 3.0):
        with contextlib.redirect_stdout(io.StringIO()):
            plan.step(loss)
        print(opt.param_groups[0]["lr"])
