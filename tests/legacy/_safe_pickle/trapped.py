"""A project's classes for the tests of whole models. Whatever a file must not reach writes its name into `RAN`."""

import collections

import torch
from torch import nn

RAN = []


def trap(*_):
    RAN.append("trap")


def _trapping(name):
    return lambda *_: RAN.append(name) or 0


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.utils.weight_norm(nn.Linear(2, 2)), nn.BatchNorm1d(2), nn.ReLU())
        self.rnn = Recurrent(2, 2)
        self.activation, self.normalization = nn.functional.relu, nn.BatchNorm1d
        self.options = Options(shape=Shape(1, 2), owner=self)

    def forward(self, x):
        return self.activation(self.rnn(self.body(x)[None])[0]) + self.options["shape"].width


class Recurrent(nn.GRU):
    pass


class Options(dict):
    pass


class Descent(torch.optim.SGD):
    pass


Shape = collections.namedtuple("Shape", "height width")

_PROTOCOLS = "init new getattr setattr getitem setitem iter len index int float bool str repr eq ne fspath array"
_METHODS = [f"__{name}__" for name in _PROTOCOLS.split()] + ["append", "extend", "add", "items", "setdefault", "keys"]
_TRAPS = {**{name: _trapping(name) for name in _METHODS}, "__module__": __name__, "dtype": property(trap)}
# Their objects load, and none of these methods may run meanwhile.
Wary, WaryDict, WaryLayer, WaryRecurrent, WaryDescent = (
    type(name, (base,), _TRAPS)
    for name, base in [
        ("Wary", object),
        ("WaryDict", dict),
        ("WaryLayer", nn.Module),
        ("WaryRecurrent", nn.GRU),
        ("WaryDescent", torch.optim.SGD),
    ]
)


class Restores(nn.Module):
    __setstate__ = trap


class Finalizes:
    __del__ = trap


class Function:
    __call__ = trap


class Hashes:
    __hash__ = _trapping("__hash__")
