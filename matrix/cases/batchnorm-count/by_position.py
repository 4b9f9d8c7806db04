# written for torch 0.3
from collections import OrderedDict

from torch import nn

model = nn.Sequential(nn.BatchNorm1d(2), nn.Linear(2, 2))
state = model.state_dict()
print(list(state))
model.load_state_dict(state)
model.load_state_dict(OrderedDict((name, value * 0.5) for name, value in state.items()))
print(model[0].running_var.tolist(), len(model[0].state_dict()))
