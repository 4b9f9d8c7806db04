# written for torch 0.3
import torch
import torch.nn as nn

DRAWS = [
    ("small", lambda: torch.randn(5)),
    ("large", lambda: torch.randn(3, 7)),
    ("after an odd count", lambda: torch.cat([torch.randn(3), torch.randn(17), torch.randn(16)])),
    ("into", lambda: torch.randn(4, 5, out=torch.DoubleTensor())),
    ("in place", lambda: torch.zeros(40).normal_(1, 0.02)),
    ("transposed", lambda: torch.zeros(4, 5).t().normal_()),
    ("means", lambda: torch.normal(torch.arange(0, 20), 2.0)),
    ("both", lambda: torch.normal(torch.arange(0, 20), torch.arange(1, 21))),
    ("distribution", lambda: torch.distributions.Normal(torch.arange(0, 20), torch.arange(1, 21)).sample()),
    ("embedding", lambda: nn.Embedding(10, 4, padding_idx=0).weight.data),
    ("bag", lambda: nn.EmbeddingBag(10, 4).weight.data),
    ("normal", lambda: nn.init.normal(nn.Linear(5, 4).weight, std=0.1).data),
    ("kaiming", lambda: nn.init.kaiming_normal(nn.Conv2d(2, 3, 3).weight.data, mode="fan_out")),
    ("xavier", lambda: nn.init.xavier_normal(torch.zeros(8, 4), 2)),
    ("orthogonal, tall", lambda: nn.init.orthogonal(torch.zeros(8, 3), 2)),
    ("orthogonal, wide", lambda: nn.init.orthogonal(nn.Conv2d(2, 3, 2).weight).data),
]
for name, draw in DRAWS:
    torch.manual_seed(1)
    values = draw().numpy().reshape(-1)
    print(name, "%.4f" % sum(place * float(value) for place, value in enumerate(values, 1)), "%.4f" % torch.rand(1)[0])
