"""The Python and the libraries of each torch release's time."""

import os
import platform
import sys
from typing import Dict, NamedTuple, Optional, Set, Tuple

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.versions import Release, release

OLDEST = "1.0"

# The last patch of each feature release, its torchvision, a Python that both have wheels for, and the next one's month.
_RELEASES = """
    1.0.1   0.2.1        3.7   2019-05
    1.1.0   0.3.0        3.7   2019-08
    1.2.0   0.4.0        3.7   2019-10
    1.3.1   0.4.2        3.7   2020-01
    1.4.0   0.5.0        3.7   2020-04
    1.5.1   0.6.1        3.8   2020-07
    1.6.0   0.7.0        3.8   2020-10
    1.7.1   0.8.2        3.8   2021-03
    1.8.1   0.9.1        3.9   2021-06
    1.9.1   0.10.1       3.9   2021-10
    1.10.2  0.11.3       3.9   2022-03
    1.11.0  0.12.0       3.10  2022-06
    1.12.1  0.13.1       3.10  2022-10
    1.13.1  0.14.1       3.10  2023-03
    2.0.1   0.15.2       3.10  2023-10
    2.1.2   0.16.2       3.11  2024-01
    2.2.2   0.17.2       3.11  2024-04
    2.3.1   0.18.1       3.11  2024-07
    2.4.1   0.19.1       3.12  2024-10
    2.5.1   0.20.1       3.12  2025-01
    2.6.0   0.21.0       3.12  2025-04
    2.7.1   0.22.1       3.12  2025-08
    2.8.0   0.23.0       3.12  2025-10
"""
_LATER_PYTHON = "3.13"

# From each torch on: releases that are known to work together. The test matrix has the same.
_PINS = """
    torch                   1.0       1.5       1.8       1.11      2.1       2.4
    numpy                   1.16.6    1.19.5    1.21.6    1.23.5    1.26.4    2.1.3
    scipy                   1.1.0     1.5.4     1.7.3     1.9.3     1.11.4    1.14.1
    scikit-image            0.14.5    0.17.2    0.18.3    0.19.3    0.22.0    0.24.0
    scikit-learn            0.20.4    0.23.2    1.0.2     1.1.3     1.3.2     1.5.2
    matplotlib              2.2.5     3.3.4     3.4.3     3.6.3     3.8.4     3.9.4
    pillow                  6.2.2     7.2.0     8.4.0     9.4.0     10.1.0    11.0.0
    imageio                 2.5.0     2.9.0     2.13.5    2.22.4    2.33.1    2.36.1
    pyyaml                  3.13      5.3.1     5.4.1     6.0.1     6.0.1     6.0.2
    h5py                    2.10.0    2.10.0    3.6.0     3.7.0     3.10.0    3.12.1
    pandas                  0.25.3    1.1.5     1.3.5     1.5.3     2.1.4     2.2.3
    opencv-python-headless  3.4.5.20  4.4.0.46  4.5.4.60  4.6.0.66  4.8.1.78  4.10.0.84
"""
# In every stack, whatever the project pins: the wheels of earlier releases need a library of the system.
SELF_CONTAINED = {"soundfile": "==0.12.1"}
_FAULTY = {"tensorboardx": "!=1.7"}  # it alone refuses `log_dir=`
# The first torch with wheels for a platform, alone and with its torchvision.
_FIRST_WHEELS = {"win32 AMD64": ("1.7", "1.8"), "darwin arm64": ("1.10", "1.10"), "linux aarch64": ("1.8", "1.8")}
_OTHER_PATCH = {("linux aarch64", "1.9.1"): ("1.9.0", "0.10.0")}
HERE = f"{sys.platform} {platform.machine()}"


class Stack(NamedTuple):
    torch: str
    python: str
    month: str  # in which its time ended; empty for a recent one
    specifiers: Dict[str, str]  # such as "==1.0.1" or ">=7.0", by normalized name; torch is among them

    def exact(self, name: str) -> str:
        """The library's specifier, if that names one release."""
        specifier = self.specifiers.get(name, "")
        return specifier if specifier.startswith("==") else ""

    def needs_wheel(self, name: str) -> bool:
        """The known libraries would take long to compile, but for PyYAML, which has no wheels for Linux before 5.4."""
        return bool(self.exact(name)) and name != "pyyaml"


def stack_for(written_for: str, has_torchvision: bool = True, system: str = HERE) -> Stack:
    """That of the release, or of the nearest that has wheels for the system."""
    wanted = max(release(written_for), release(_FIRST_WHEELS.get(system, (OLDEST, OLDEST))[has_torchvision]))
    for torch, torchvision, python, month in map(str.split, _RELEASES.strip().splitlines()):
        if release(torch)[:2] == wanted[:2]:
            specifiers = {**_ranges(wanted), **SELF_CONTAINED, **_FAULTY}
            for name, version in known_releases(wanted).items():
                if SpecifierSet(specifiers.get(name, "")).contains(version):
                    specifiers[name] = f"=={version}"
            torch, torchvision = _OTHER_PATCH.get((system, torch), (torch, torchvision))
            return Stack(torch, python, month, {**specifiers, "torch": f"=={torch}", "torchvision": f"=={torchvision}"})
    torch = "{}.{}".format(*wanted)
    return Stack(torch, _LATER_PYTHON, "", {"torch": f"=={torch}.*"})


def stack_environment(libc: Optional[Tuple[str, str]] = None) -> Dict[str, str]:
    """The variables with which an old stack runs here, unattended."""
    # torch 1.10 to 1.12 ask for an executable stack, which glibc 2.41 refuses to a library that is loaded late.
    tunables = ":".join(filter(None, [os.environ.get("GLIBC_TUNABLES"), "glibc.rtld.execstack=2"]))
    library, version = libc or platform.libc_ver()
    is_strict = library == "glibc" and release(version) >= (2, 41, 0)
    return {"MPLBACKEND": "Agg", **({"GLIBC_TUNABLES": tunables} if is_strict else {})}  # a window would wait


def known_releases(torch: Release) -> Dict[str, str]:
    (_, *firsts), *rows = map(str.split, _PINS.strip().splitlines())
    column = sum(release(first) <= torch for first in firsts)
    return {row[0]: row[column] for row in rows}


def _ranges(torch: Release) -> Dict[str, str]:
    """The releases of each library that behave as `run` makes it behave for code of this time."""
    bounds: Dict[str, Set[str]] = {}
    for record in BREAKS.values():
        is_library = record.library not in ("torch", "Python")
        if record.kind is Kind.SILENT and is_library and release(record.written_from) <= torch:
            relation = "<" if torch < release(record.torch_since) else ">="
            bounds.setdefault(canonicalize_name(record.library), set()).add(relation + record.since)
    return {name: ",".join(sorted(found)) for name, found in bounds.items()}
