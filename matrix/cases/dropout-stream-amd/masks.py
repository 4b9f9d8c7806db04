# written for torch 1.0
# needs a processor that is not Intel's
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.nn.utils.rnn import pack_padded_sequence

ones = torch.ones
DRAWS = {
    "default p": lambda: ones(40).bernoulli_(),
    "one element": lambda: ones(1).bernoulli_(0.5),
    "many": lambda: ones(30001).bernoulli_(p=0.3),
    "certain": lambda: ones(9).bernoulli_(1.0) + ones(9).bernoulli_(0.0),
    "bytes": lambda: ones(40).byte().bernoulli_(0.8),
    "function": lambda: torch.bernoulli(ones(40), 0.4),
    "a tensor of p": lambda: torch.bernoulli(ones(40) * 0.4),
    "own generator": lambda: ones(40).bernoulli_(0.5, generator=torch.Generator().manual_seed(7)),
    "dropout": lambda: F.dropout(ones(40), 0.2),
    "double, in place": lambda: F.dropout(ones(5, 8).double().t(), 0.2, training=True, inplace=True),
    "not training": lambda: F.dropout(ones(40), 0.2, False),
    "channels": lambda: F.dropout2d(ones(4, 10, 2, 2), 0.5),
    "alpha": lambda: F.alpha_dropout(ones(40), 0.3, True),
    "alpha, by default off": lambda: F.alpha_dropout(ones(40), 0.3),
    "layers": lambda: nn.Sequential(nn.Dropout(0.1), nn.Dropout3d(0.3))(ones(3, 6, 2, 2, 2)),
    "LSTM": lambda: nn.LSTM(4, 4, 3, dropout=0.5)(ones(3, 2, 4))[0],
    "packed GRU": lambda: nn.GRU(4, 4, 2, dropout=0.5)(pack_padded_sequence(ones(3, 2, 4), [3, 2]))[0].data,
}


def digest(values):
    values = values.detach().double().reshape(-1)
    return (values * torch.arange(1, len(values) + 1).double()).sum().item()


for seed in (1, 2, 3):
    for name, draw in DRAWS.items():
        torch.manual_seed(seed)
        total = digest(draw())
        print(seed, name, int(total) if total == int(total) else "%.4f" % total, "%.4f" % torch.rand(1).item())

x = ones(12, requires_grad=True)
nn.Dropout(0.5)(x).sum().backward()
print(x.grad.tolist())
