# written for torch 1.9
# run with: --cpu
# The numbers are exact on any device. They were worked out, not recorded on a GPU.
from torch import nn

for kind, sizes in [(nn.Linear, (2, 3)), (nn.Conv1d, (2, 3, 1)), (nn.BatchNorm2d, (3,)), (nn.LSTM, (2, 3))]:
    print(list(next(kind(*sizes, device="cuda").parameters()).shape))
