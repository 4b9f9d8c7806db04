"""`diff` on real runs: what it must not pass, and what it must not take for a fault."""

import json
import random
from textwrap import dedent

import pytest

from torchcompat.cli import main
from torchcompat.trace.gaps import difference
from torchcompat.trace.reader import Sketch

PROGRAM = """
import random, sys, torch
from torch import nn
from torch.utils.data import DataLoader
OTHER = sys.argv[1] == "b"
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.norm, self.head = nn.Conv1d(2, 64, 3), nn.BatchNorm1d(64), nn.Linear(64, 2)
        self.spare = nn.Parameter(torch.full((2,), 0.01))
    def forward(self, x):
        return self.head(self.norm(self.conv(x)).tanh().mean(2))
net = Net()
x, y = torch.randn(8, 2, 6), torch.arange(8) % 2
optimizer = torch.optim.Adam(net.parameters(), 1e-3)
def train(steps=3):
    for _ in range(steps):
        optimizer.zero_grad()
        nn.functional.cross_entropy(net(x), y).backward()
        optimizer.step()
def round_otherwise():
    if OTHER:
        net.conv.weight.data *= 1 + 2e-7 * net.conv.weight.data.sign()
"""


@pytest.fixture
def diff(zygote, tmp_path, capsys):
    def diff(source):
        (tmp_path / "main.py").write_text(PROGRAM + dedent(source))
        for side in "ab":
            zygote.run("--written-for", "1.0", "--seed", 1, "--trace", side, "main.py", side, cwd=tmp_path)
        return main(["diff", str(tmp_path / "a"), str(tmp_path / "b")]), capsys.readouterr().out

    return diff


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("train(); net.eval()(x); net(x if OTHER else -x)", "forward pass 2 after step 3, first in the model's input"),
        ("train(1); net.spare.data *= 1 + OTHER; train(1)", "parameter Net.spare"),
        ("net.norm.momentum /= 1 + OTHER; train()", "buffer Net.norm.running_mean"),
        ("train(); 1 / 0", "crashed after 3 steps and 3 forward passes: ZeroDivisionError"),
        ("OTHER and random.random(); net(x * random.random())", "drawn differently from Python's `random`"),
    ],
)
def test_what_is_not_the_same(diff, source, expected):
    code, printed = diff(source)
    assert code == 1
    assert expected in printed


@pytest.mark.parametrize(
    "source",
    [
        "round_otherwise(); train(10); net.eval()(x)",  # Adam makes steps of the noise in the convolution's bias
        "net.spare.data[:] = 1e-11 * (1 + OTHER); train()",
        "round_otherwise(); y *= 0; net.head.bias.data[0] = 12; net.head.weight.data *= 3; train()",  # a loss of 4e-6
    ],
)
def test_what_is_only_rounding(diff, source):
    code, printed = diff(source)
    assert code == 0, printed


def test_no_damage_makes_diff_crash(diff, tmp_path, capsys):
    diff("optimizer = torch.optim.SGD(net.head.parameters(), 1); next(iter(DataLoader(x))); train(1)")
    records = [json.loads(line) for line in (tmp_path / "a").read_text().splitlines()]

    def places(value):
        for key in list(value) if isinstance(value, dict) else range(len(value))[:4]:
            yield value, key
            if isinstance(value[key], (dict, list)):
                yield from places(value[key])

    chance = random.Random(0)
    for container, key in chance.sample(list(places(records)), 120):
        sound, container[key] = container[key], chance.choice([None, "x", [], {}, [[]], -1, 1e308, 10**400, "nan"])
        (tmp_path / "b").write_text("".join(json.dumps(record) + "\n" for record in records))
        container[key] = sound
        code = main(["diff", str(tmp_path / "b"), str(tmp_path / "a")])
        assert capsys.readouterr().err.count("\n") == (code == 2)


@pytest.mark.parametrize(("projection", "is_reordered"), [(0.5, True), (1.0004, False)])
def test_slight_noise_is_not_called_another_order(projection, is_reordered):
    a, b = (Sketch("x", (9,), (1.0, each, 0.0)) for each in (1.0, projection))
    assert ("another order" in difference(a, b)[1]) == is_reordered
