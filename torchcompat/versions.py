"""Release numbers: reading them, and finding the ones that are installed."""

import re
import sys
from typing import Optional, Tuple

from torchcompat.libraries import LIBRARIES

Release = Tuple[int, int, int]

NEWEST_TORCH = "2.16"

written_for: Optional[str] = None  # the torch that the running project was written for, if `run` knows it

_NUMBERS = re.compile(r"\s*v?(\d+)(?:\.(\d+))?(?:\.(\d+))?")


def release(version: str) -> Release:
    """The numbers of a version. A nightly or a source build counts as the release that it leads to."""
    numbers = _NUMBERS.match(version)
    if not numbers:
        raise ValueError(f"{version!r} is not a version")
    major, minor, patch = (int(number or 0) for number in numbers.groups())
    return major, minor, patch


def installed(library: str) -> Optional[Release]:
    """The release of "Python" or of a distribution, without importing it. None if it is absent."""
    if library == "Python":
        return sys.version_info[:3]
    # The imported module knows best: a source build has no metadata, or another copy's.
    version = getattr(
        sys.modules.get(LIBRARIES[library].module if library in LIBRARIES else library), "__version__", None
    )
    if version is None:
        import importlib_metadata  # slow to import, and seldom needed

        try:
            version = importlib_metadata.version(library)
        except importlib_metadata.PackageNotFoundError:
            return None
    return release(str(version))


def at_least(library: str, version: str) -> bool:
    """Whether `library` is installed in `version` or a later one."""
    found = installed(library)
    return found is not None and found >= release(version)
