# written for torch 0.3
import torch

state = {"running_mean": torch.ones(1), "running_var": torch.ones(1)}
norm = torch.nn.InstanceNorm1d(1)
norm.load_state_dict(state)
print([round(value, 2) for value in norm.eval()(torch.tensor([[[5.0, 7.0]]])).view(-1).tolist()], len(state))
