"""Where this package and the standard library lie, each as it is spelled and with links resolved."""

import os
from typing import Tuple


def _spellings(file: str) -> Tuple[str, ...]:
    return os.path.dirname(os.path.abspath(file)), os.path.dirname(os.path.realpath(file))


OWN_PACKAGE = _spellings(__file__)
STANDARD_LIBRARY = _spellings(os.__file__)


def below(file: str, folders: Tuple[str, ...]) -> str:
    """The path of `file` from the one of `folders` that holds it, or ""."""
    return next((file[len(folder) + 1 :] for folder in folders if file.startswith(folder + os.sep)), "")
