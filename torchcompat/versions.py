"""Release numbers: reading them, and finding the ones that are installed."""

import functools
import os
import re
import sys
from typing import Optional, Tuple

from torchcompat.libraries import LIBRARIES

Release = Tuple[int, int, int]

NEWEST_TORCH = "2.16"

# Every child process reads versions, also in bare environments, so this module does without `packaging`.
NUMBERS = r"\d+(?:\.\d+){0,2}"


def plain(version: str) -> str:
    """Up to three numbers: "1.7.1" for "v1.7.1+cu110". A nightly or source build counts as the release it leads to."""
    numbers = re.match(rf"\s*v?({NUMBERS})", version)
    if not numbers:
        raise ValueError(f"{version!r} is not a version")
    return numbers.group(1)


@functools.lru_cache(maxsize=None)
def release(version: str) -> Release:
    major, minor, patch = map(int, f"{plain(version)}.0.0".split(".")[:3])
    return major, minor, patch


def installed(library: str) -> Optional[Release]:
    """The release of "Python" or of a distribution, without importing it. None if it is absent."""
    if library == "Python":
        return sys.version_info[:3]
    # The imported module knows best: a source build has no metadata, or another copy's.
    version = getattr(
        sys.modules.get(LIBRARIES[library].module if library in LIBRARIES else library), "__version__", None
    )
    for distribution in (library, *(LIBRARIES[library].variants if library in LIBRARIES else ())):
        version = version or _from_metadata(distribution)
    return None if version is None else release(str(version))


def _from_metadata(distribution: str) -> Optional[str]:
    try:
        import importlib_metadata  # slow to import, and seldom needed
    except ImportError:  # a bare environment: the name of the metadata's folder has the version too
        folder_name = re.sub(r"[-_.]+", "[-_.]", distribution) + r"-(\d.*)\.(?:dist-info|egg-info|egg)$"
        names = (name for folder in filter(os.path.isdir, sys.path) for name in os.listdir(folder))
        return next((found.group(1) for found in map(re.compile(folder_name, re.I).match, names) if found), None)
    try:
        return importlib_metadata.version(distribution)
    except importlib_metadata.PackageNotFoundError:
        return None


def at_least(library: str, version: str) -> bool:
    """Whether `library` is installed in `version` or a later one."""
    found = installed(library)
    return found is not None and found >= release(version)
