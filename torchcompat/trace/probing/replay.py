"""Giving one run the data of another, so that the model can be judged where the data differs."""

import os
from typing import Any, List

import numpy
import torch

from torchcompat.trace import summaries
from torchcompat.trace.probe import Probe


class Replay:
    """Each call of `exchange` saves a value's arrays, or overwrites them with those that the same call saved before."""

    def __init__(self, probe: Probe) -> None:
        self._folder = os.path.join(probe.folder, "data")
        self._saves, self._stage = probe.saves_data, probe.stage
        self._count = 0

    def exchange(self, value: Any) -> None:
        arrays = _arrays_in(value)
        self._count += 1
        path = os.path.join(self._folder, f"{self._stage}-{os.environ.get('RANK', 0)}-{self._count}.npz")
        if self._saves:
            os.makedirs(self._folder, exist_ok=True)
            numpy.savez(path, *(each.numpy() if torch.is_tensor(each) else each for each in arrays))
        elif os.path.exists(path):
            with numpy.load(path) as file:
                saved = [file[f"arr_{index}"] for index in range(len(file.files))]
            for ours, theirs in zip(arrays, saved) if len(arrays) == len(saved) else ():
                if torch.is_tensor(ours):
                    ours.data = torch.from_numpy(theirs).to(ours.dtype)
                elif ours.shape == theirs.shape:
                    ours[...] = theirs


def _arrays_in(value: Any) -> List[Any]:
    """What a model has computed is no data."""
    return [
        each
        for each in summaries.leaves(value)
        if (torch.is_tensor(each) and not (each.requires_grad or each.is_sparse))
        or (isinstance(each, numpy.ndarray) and each.dtype.kind in "biuf" and each.flags.writeable)
    ]
