"""`numpy.load` of object arrays and pickles, which it read without being asked up to 1.16.2."""

import pickle
from typing import IO, Any, Callable, Dict

import numpy as np

from torchcompat import effects
from torchcompat.legacy._safe_pickle import unpickler
from torchcompat.legacy._safe_pickle.errors import UnsafePickleError, bookmark, naming, opened

_MAGIC = b"\x93NUMPY"


def load(original: Callable[..., Any], file: Any, *args: Any, **kwargs: Any) -> Any:
    if _has_chosen(args, kwargs):
        return original(file, *args, **kwargs)
    rewind = bookmark(file)
    encoding = kwargs.get("encoding", "latin1")  # reads whatever the default, ASCII, does, and Python 2's arrays
    try:
        loaded = original(file, *args, **kwargs)
    except ValueError as error:
        if "allow_pickle" not in str(error):
            raise
        rewind()
        with naming(file), opened(file) as stream:
            try:
                return _unpickle(stream, encoding)
            except UnsafePickleError:
                raise
            except (pickle.UnpicklingError, EOFError, IndexError, ValueError):
                raise error from None  # numpy takes any file that it does not know for a pickle
    if _is_archive_of_objects(loaded):
        loaded.__class__ = PlainArchive  # its members are read on demand
        loaded.source, loaded.encoding = file, encoding
    return loaded


def load_trusted(original: Callable[..., Any], file: Any, *args: Any, **kwargs: Any) -> Any:
    if _has_chosen(args, kwargs):
        return original(file, *args, **kwargs)
    rewind = bookmark(file)
    trusting = {"allow_pickle": True, "encoding": "latin1", **kwargs}
    try:
        loaded = original(file, *args, **kwargs)
    except ValueError as error:
        if not isinstance(error, UnsafePickleError) and "allow_pickle" not in str(error):
            raise
    else:
        if not _is_archive_of_objects(loaded) or loaded.allow_pickle:
            return loaded
        loaded.close()
    rewind()
    effects.note("trust-pickles")
    return original(file, *args, **trusting)


class PlainArchive(np.lib.npyio.NpzFile):
    def __getitem__(self, key: str) -> Any:
        try:
            return super().__getitem__(key)
        except ValueError as error:
            if "allow_pickle" not in str(error):
                raise
        try:
            with naming(self.source), self.zip.open(key if key in self.zip.namelist() else f"{key}.npy") as member:
                _read_header(member)
                loaded = unpickler.Unpickler(member, encoding=self.encoding).load()
        except UnsafePickleError as refusal:
            effects.refuse(refusal)  # here, since `load` has returned
        effects.note("numpy-load")
        return loaded


def _has_chosen(args: Any, kwargs: Dict[str, Any]) -> bool:
    return len(args) > 1 or "allow_pickle" in kwargs


def _unpickle(stream: IO[bytes], encoding: str) -> Any:
    rewind = bookmark(stream)
    if not _read_header(stream):
        rewind()
    loaded = unpickler.Unpickler(stream, encoding=encoding).load()
    effects.note("numpy-load")
    return loaded


def _read_header(stream: IO[bytes]) -> bytes:
    """The description at the start of a .npy file; empty for any other file."""
    start = stream.read(len(_MAGIC) + 2)
    if start[:-2] != _MAGIC:
        return b""
    major_version = start[-2]
    return stream.read(int.from_bytes(stream.read(2 if major_version == 1 else 4), "little"))


def _is_archive_of_objects(loaded: Any) -> bool:
    if not isinstance(loaded, np.lib.npyio.NpzFile):
        return False
    for name in loaded.zip.namelist():
        with loaded.zip.open(name) as member:
            if b"'|O" in _read_header(member):
                return True
    return False
