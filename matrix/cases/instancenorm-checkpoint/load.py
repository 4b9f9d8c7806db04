# written for torch 0.3
import torch

state = {"running_mean": torch.ones(1), "running_var": torch.ones(1)}
norm = torch.nn.InstanceNorm1d(1)
norm.load_state_dict(state)
x = torch.autograd.Variable(torch.Tensor([[[5, 7]]]))
print([round(value, 2) for value in norm.eval()(x).data.view(-1).tolist()], len(state))
