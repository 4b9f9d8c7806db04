"""The names that a call can use. Inputs are the same on every release, and take nothing from any generator."""

# ruff: noqa: F401 (the imports are for the calls)

import copy
import pickle
import zlib

import numpy as np
import torch
import torchvision
from PIL import Image
from torch import distributions, nn, optim
from torch.nn import functional as F
from torchvision import transforms as T

made = []  # each input of the present call, which may write to it
leaves = []  # the tensors whose gradients are compared
tracking = []

HAS_VARIABLES = not hasattr(torch, "no_grad")  # torch 0.3, whose layers take nothing else, so every input is one

_NOISE = np.random.RandomState(0).uniform(size=100003)


def reset():
    del made[:], leaves[:], tracking[:]


def with_gradients():
    """From here on the call's float inputs require gradients."""
    tracking.append(True)


def _noise(shape):
    if HAS_VARIABLES and not shape:
        raise ValueError("torch 0.3 had no tensors without dimensions")
    start = zlib.crc32(bytes([len(made)])) % len(_NOISE)
    return _NOISE.take(np.arange(start, start + int(np.prod(shape))), mode="wrap").reshape(shape)


def _tensor(values, dtype):
    tensor = torch.from_numpy(np.array(values, dtype))
    is_leaf = bool(tracking) and dtype.startswith("float")
    if is_leaf or HAS_VARIABLES:
        tensor = torch.autograd.Variable(tensor, requires_grad=is_leaf)
    if is_leaf:
        leaves.append(tensor)
        tensor = tensor.clone()  # a leaf may not be edited in place
    made.append(tensor)
    return tensor


def _picked(choices, shape, dtype):
    return _tensor(np.take(choices, (_noise(shape) * len(choices)).astype(int)), dtype)


def floats(*shape):
    return _tensor(_noise(shape) * 4 - 2, "float32")


def doubles(*shape):
    return _tensor(_noise(shape) * 4 - 2, "float64")


def units(*shape):
    return _tensor(_noise(shape) * 0.9 + 0.05, "float32")


def simplex(*shape):
    weights = _noise(shape) + 0.1
    return _tensor(weights / weights.sum(-1, keepdims=True), "float32")


def ties(*shape):
    """Equal values, which are also the places where functions have kinks or round either way."""
    return _picked([-1, 0, 0, 0.5, 1, 1, 2.5], shape, "float32")


def edges(*shape):
    return _picked([np.nan, np.inf, -np.inf, 0, 1e-20, 100, -100, 1, -1.5], shape, "float32")


def signs(*shape):
    return _picked([-1, 1], shape, "float32")


def strided(*shape):
    tensor = floats(*reversed(shape))
    return tensor.permute(*reversed(range(len(shape)))) if shape else tensor


def definite(*shape):
    root = _noise(shape) - 0.5
    return _tensor(root @ root.swapaxes(-1, -2) + np.eye(shape[-1]), "float32")


def longs(*shape):
    return _picked([-7, -2, -1, 1, 2, 3, 5], shape, "int64")


def ints(*shape):
    return _picked([-7, -2, -1, 1, 2, 3, 5], shape, "int32")


def octets(*shape):
    return _picked([1, 2, 3, 100, 200], shape, "uint8")


def flags(*shape):
    return _picked([0, 1], shape, "uint8")


def masks(*shape):
    """Whatever a comparison gives."""
    mask = torch.from_numpy(np.array(_noise(shape))) > 0.5
    made.append(torch.autograd.Variable(mask) if HAS_VARIABLES else mask)
    return made[-1]


def indices(*shape):
    return _picked([0, 1, 2, 3], shape, "int64")


def array(dtype, *shape):
    made.append(np.array(_noise(shape) * (255 if dtype == "uint8" else 4)).astype(dtype))
    return made[-1]


def picture(mode, width=14, height=11):
    # Not converted from RGB, which rounds differently from one Pillow to the next.
    return Image.fromarray(array("uint8", height, width, *([3] if "RGB" in mode else []))).convert(mode)
