"""The versions of torch and torchvision at the time that the project was written for."""

import sys
from typing import Any, Optional

import torch

from torchcompat import context, versions

# "1.7" stands for its last patch release, which passes a test for ">= 1.7.1" too. From 2.0 on, most ended in 1.
_LAST_PATCH = {"0.1": 12, "0.2": 0, "1.1": 0, "1.2": 0, "1.4": 0, "1.6": 0, "1.10": 2, "1.11": 0, "2.1": 2, "2.2": 2}
_LAST_PATCH.update({"2.6": 0, "2.8": 0})
_FIRST_TORCHVISIONS = {"0.1": "0.1.9", "0.2": "0.1.9", "0.3": "0.2.0", "0.4": "0.2.1", "1.1": "0.3.0", "1.2": "0.4.0"}


def __getattr__(name: str) -> Any:
    """Worked out on demand: a project that never imports torchvision must not need it."""
    then = _written_for()
    if name == "of_torch":
        # From 1.10 on it is a kind of string that compares as a version.
        kind = type(torch.__version__) if then and then >= (1, 10, 0) else str
        return kind(_text(then)) if then else torch.__version__
    if name == "of_torch_version":
        return _text(then) if then else torch.version.__version__
    if name == "of_torchvision":
        return _torchvision_of(then) if then else getattr(sys.modules.get("torchvision"), "__version__", None)
    raise AttributeError(name)


def _written_for() -> Optional[versions.Release]:
    """None unless it is known, and is an earlier feature release than the installed one."""
    named = context.written_for()
    installed = versions.release(str(torch.__version__))  # torch 1.10's own kind of string can't be hashed
    if named is None or versions.release(named)[:2] >= installed[:2]:
        return None
    major, minor, patch = versions.release(named)
    if named.count(".") == 1:
        patch = _LAST_PATCH.get(named, 1 if (major, minor) < (2, 10) else 0)
    return major, minor, patch


def _torchvision_of(release: versions.Release) -> str:
    major, minor, patch = release
    if (major, minor) == (1, 0):  # as for the shims, only code that names 1.0.1 is taken to have had 0.2.2
        return "0.2.2" if context.written_for() == "1.0.1" else "0.2.1"
    if (major, minor) <= (1, 2):
        return _FIRST_TORCHVISIONS[f"{major}.{minor}"]
    is_one_ahead = (major, minor) in ((1, 3), (1, 7), (1, 10), (2, 0))  # torchvision had one more patch release
    return _text((0, minor + 15 if major == 2 else minor + 1, patch + is_one_ahead))


def _text(release: versions.Release) -> str:
    return ".".join(map(str, release))
