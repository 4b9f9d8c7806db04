"""Paths that were pickled on the other kind of system, whose class cannot be made on this one."""

import os
import pathlib
import pickle
from typing import IO, Any

FOREIGN = "PosixPath" if os.name == "nt" else "WindowsPath"


def native_path(*parts: str) -> pathlib.Path:
    written = pathlib.PurePosixPath(*parts) if os.name == "nt" else pathlib.PureWindowsPath(*parts)
    return pathlib.Path(written.as_posix())


def is_foreign(module: str, name: str) -> bool:
    return module in ("pathlib", "pathlib._local") and name == FOREIGN


# With these two, the module can be given to `torch.load` as its `pickle_module`. It trusts the file as `pickle` does.


class Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return native_path if is_foreign(module, name) else super().find_class(module, name)


def load(file: IO[bytes], **options: Any) -> Any:
    return Unpickler(file, **options).load()
