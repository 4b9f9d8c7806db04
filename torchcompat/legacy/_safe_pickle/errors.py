"""What the loaders of pickled files share: the refusal, and a second try at a file."""

import contextlib
import os
import pickle
from typing import Any, Callable, Iterator

from torchcompat.errors import Refusal


class UnsafePickleError(Refusal, pickle.UnpicklingError, ValueError):  # the last two are torch's and numpy's
    """A file holds more than plain data. The arguments are what it asked for and, once known, the file's name."""

    def __str__(self) -> str:
        if len(self.args) == 1 and "\n" in self.args[0]:  # a loader's worker raises it again with the traceback
            return str(self.args[0])
        file = self.args[1] if len(self.args) > 1 else "the file"
        return (
            f"{file} holds more than plain data: it asks for {self.args[0]}, which could run code. "
            "If you trust the file, use `torchcompat run --trust-pickles`."
        )


@contextlib.contextmanager
def naming(file: Any) -> Iterator[None]:
    """Put the name of `file`, a path or a file object, into a refusal."""
    try:
        yield
    except UnsafePickleError as refusal:
        name = os.fsdecode(file) if is_path(file) else getattr(file, "name", f"a {type(file).__name__} object")
        raise UnsafePickleError(refusal.args[0], str(name)) from None


def is_path(file: Any) -> bool:
    return isinstance(file, (str, bytes, os.PathLike))


def bookmark(file: Any) -> Callable[[], object]:
    """A function that takes `file` back to where it is now."""
    try:
        start = file.tell()
    except (AttributeError, OSError, ValueError):
        return lambda: None  # a path, or something that the library is about to reject
    return lambda: file.seek(start)


@contextlib.contextmanager
def opened(file: Any) -> Iterator[Any]:
    """`file` as a binary file object, which is closed afterwards only if it was a path."""
    if is_path(file):
        with open(file, "rb") as stream:
            yield stream
    else:
        yield file
