"""torchvision's data sets."""

import contextlib
import os
import pickle
from typing import Any, Dict, List, Optional

import torch
from torchvision.datasets import folder

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch import serialization

_TODAYS_NAMES = {"train_data": "data", "test_data": "data", "train_labels": "targets", "test_labels": "targets"}
_WAS_READ = "_read_by_old_name"


def _todays_name(dataset: Any, name: str) -> Optional[str]:
    """A data set had the two names of its own split."""
    is_of_training = name.startswith("train")
    is_of_split = name in _TODAYS_NAMES and bool(getattr(dataset, "train", is_of_training)) == is_of_training
    return _TODAYS_NAMES[name] if is_of_split else None


def _old_name(name: str) -> property:
    def read(self: Any) -> Any:
        todays = _todays_name(self, name)
        if todays is None or not hasattr(self, todays):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        vars(self)[_WAS_READ] = True
        return getattr(self, todays)

    return property(read)


train_data, test_data, train_labels, test_labels = map(_old_name, _TODAYS_NAMES)


def _set(break_id: str, original: Function, dataset: Any, name: str, value: Any) -> None:
    todays = _todays_name(dataset, name)
    if todays and name not in vars(dataset):
        effects.note(break_id)
        name = todays
    original(dataset, name, value)


def set_once_read(original: Function, self: Any, name: str, value: Any) -> None:
    """Later code has attributes of its own under these names, but sets them before it reads them."""
    if _WAS_READ in vars(self):
        _set("torchvision-train-data", original, self, name, value)
    else:
        original(self, name, value)


def set_pictures(original: Function, self: Any, name: str, value: Any) -> None:
    _set("torchvision-assigned-labels", original, self, name, value)


def set_digits(original: Function, self: Any, name: str, value: Any) -> None:
    is_refused = name in _TODAYS_NAMES and getattr(getattr(type(self), name), "fset", True) is None
    if is_refused:
        _set("torchvision-train-data", original, self, name, value)
    else:
        original(self, name, value)


def make_dataset(original: Function, directory: Any, class_to_idx: Any = None, *args: Any, **kwargs: Any) -> Any:
    try:
        return original(directory, class_to_idx, *args, **kwargs)
    except FileNotFoundError as error:
        if "Found no valid file" not in str(error):
            raise
        numbers: Dict[str, int] = class_to_idx or folder.find_classes(os.path.expanduser(directory))[1]
        samples: List[Any] = []
        for name in sorted(numbers):
            with contextlib.suppress(FileNotFoundError):
                samples += original(directory, {name: numbers[name]}, *args, **kwargs)
        if not samples:
            raise
    effects.note("torchvision-empty-class")
    return samples


def find_classes(original: Function, self: Any, directory: Any) -> Any:
    if not any("_find_classes" in vars(cls) for cls in type(self).__mro__ if cls is not folder.DatasetFolder):
        return original(self, directory)
    effects.note("torchvision-find-classes")
    return self._find_classes(directory)


def list_classes(self: Any, dir: Any) -> Any:
    return folder.find_classes(dir)


def load_processed_digits(original: Function, self: Any) -> Any:
    try:
        return original(self)
    except (pickle.UnpicklingError, RuntimeError) as error:
        if "weights_only" not in str(error):
            raise
    effects.note("torchvision-processed-mnist")
    name = self.training_file if self.train else self.test_file
    return serialization.load(torch.load, os.path.join(self.processed_folder, name))
