"""Where this package, the standard library and the user's cache lie."""

import os
from typing import Tuple, Union


def _spellings(file: str) -> Tuple[str, ...]:
    """A file's folder, as it is spelled and with links resolved."""
    return os.path.dirname(os.path.abspath(file)), os.path.dirname(os.path.realpath(file))


OWN_PACKAGE = _spellings(__file__)
STANDARD_LIBRARY = _spellings(os.__file__)
_INSTALLED = ("<frozen ", *(os.path.join(folder, "") for folder in (*STANDARD_LIBRARY, *OWN_PACKAGE)))


def is_installed(file: str) -> bool:
    """Whether the file is a library's. By its name alone, since this is asked of thousands of modules."""
    return "-packages" in file or file.startswith(_INSTALLED)


def relative(path: "Union[str, os.PathLike[str]]", start: "Union[str, os.PathLike[str]]" = os.curdir) -> str:
    """`path` as seen from `start`, with forward slashes. On another drive of Windows it stays absolute."""
    try:
        return os.path.relpath(path, start).replace(os.sep, "/")
    except ValueError:
        return os.path.abspath(path).replace(os.sep, "/")


def below(file: str, folders: Tuple[str, ...]) -> str:
    """The path of `file` from the one of `folders` that holds it, or ""."""
    return next((file[len(folder) + 1 :] for folder in folders if file.startswith(folder + os.sep)), "")


def cache_folder() -> str:
    shared = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.environ.get("TORCHCOMPAT_CACHE") or os.path.join(shared, "torchcompat")
