# written for torch 1.0
import torch

saved = {
    "state": {1234: {"step": 3, "sum": torch.tensor([9.0, 0.0])}},
    "param_groups": [{"lr": 0.1, "lr_decay": 0.1, "weight_decay": 0, "initial_accumulator_value": 0, "params": [1234]}],
}
weight = torch.nn.Parameter(torch.ones(2))
opt = torch.optim.Adagrad([weight])
opt.load_state_dict(saved)
(weight * torch.tensor([2.0, 1e-10])).sum().backward()
opt.step()
print([round(each, 4) for each in weight.tolist()])
