"""Classes that the saving machine had and this one lacks: the other system's paths, and a GPU's tensors."""

import os
import pathlib
import pickle
import sys
from typing import IO, Any

from torchcompat import context

FOREIGN_PATH = "PosixPath" if os.name == "nt" else "WindowsPath"


def native_path(*parts: str) -> pathlib.Path:
    written = pathlib.PurePosixPath(*parts) if os.name == "nt" else pathlib.PureWindowsPath(*parts)
    return pathlib.Path(written.as_posix())


def is_foreign_path(module: str, name: str) -> bool:
    return module in ("pathlib", "pathlib._local") and name == FOREIGN_PATH


def has_gpu() -> bool:
    return "cpu" not in context.current.installed and bool(sys.modules["torch"].cuda.is_available())


def is_absent_gpu_type(module: str, name: str) -> bool:
    """Early torch 0.1 saved a tensor as a call of its class, which `map_location` does not reach."""
    return module == "torch.cuda" and name.endswith("Tensor") and not has_gpu()


# With these two, the module can be given to `torch.load` as its `pickle_module`. It trusts the file as `pickle` does.


class Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if is_foreign_path(module, name):
            return native_path
        return super().find_class("torch" if is_absent_gpu_type(module, name) else module, name)


def load(file: IO[bytes], **options: Any) -> Any:
    return Unpickler(file, **options).load()
