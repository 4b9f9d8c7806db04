"""The values that cases can name. Each case gets new ones, and what it leaves in them is compared too."""

from importlib import import_module

import numpy as np
import torch
from torch import nn


def _array(*shape):
    """Between 0.1 and 0.9, with no two alike."""
    return np.random.RandomState(shape).uniform(0.1, 0.9, shape)


def _floats(*shape):
    return torch.from_numpy(_array(*shape)).float()


def _pixels(*shape):
    return (_array(*shape) * 255).astype(np.uint8)


def _picture(pixels):
    return import_module("PIL.Image").fromarray(pixels)


def _trained():
    layer = nn.Linear(4, 2)
    layer(_floats(3, 4)).pow(2).sum().backward()
    return layer


SAMPLES = {
    "x": lambda: _floats(3, 4),
    "y": lambda: _floats(4, 3).t(),  # not contiguous
    "w": lambda: _floats(2, 3, 4)[0].clone().requires_grad_(),
    "doubles": lambda: _floats(3, 4).double().flip(0),
    "empty": lambda: torch.zeros(0, 4),
    "row": lambda: _floats(4),
    "scalar": lambda: torch.tensor(2.5),
    "longs": lambda: torch.tensor([[5, 2, 7, 1], [4, 9, 3, 8], [12, 6, 11, 10]]),
    "ints": lambda: torch.tensor([3, 1, 4, 2], dtype=torch.int32),
    "labels": lambda: torch.tensor([2, 0, 3]),
    "mask": lambda: _floats(3, 4) > 0.5,
    "square": lambda: _floats(3, 3).mm(_floats(3, 3).t()) + torch.eye(3),
    "sequence": lambda: _floats(3, 2, 4).requires_grad_(),
    "images": lambda: _floats(2, 3, 4, 6).requires_grad_(),
    "image": lambda: _floats(3, 6, 8),
    "linear": lambda: nn.Linear(4, 2),
    "trained": _trained,  # it has gradients
    "a": lambda: _array(3, 4),
    "singles": lambda: _array(4, 3).astype(np.float32).T,
    "counts": lambda: np.array([[5, 2, 7, 1], [4, 9, 3, 8], [12, 6, 11, 10]]),
    "pixels": lambda: _pixels(8, 10, 3),
    "plane": lambda: _array(8, 10),
    "wave": lambda: (_array(600) - 0.5).astype(np.float32),
    "rgb": lambda: _picture(_pixels(8, 10, 3)),
    "rgba": lambda: _picture(_pixels(8, 10, 4)),
    "grey": lambda: _picture(_pixels(8, 10)),
}
