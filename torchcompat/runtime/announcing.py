"""What a run says before it starts: its version, the flags that it will need, and what may change its results."""

import os
import re
import sys
from pathlib import Path
from typing import AbstractSet, Iterator, List, Sequence

from torchcompat import bounds, old_libraries
from torchcompat.catalog import BREAKS
from torchcompat.folders import relative
from torchcompat.settings import Settings
from torchcompat.source.code import Code
from torchcompat.source.project import python_files

# What the drivers of NVIDIA and AMD, WSL and Windows leave. Asking torch would take seconds, and start CUDA too early.
_DRIVERS = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg", os.path.expandvars(r"%SystemRoot%\System32\nvcuda.dll"))
_NEEDS = {"as-gpu": "stops unless it sees a GPU", "cpu": "uses a GPU"}


def announce(start: Path, found: Settings, libraries: old_libraries.Found, more_roots: Sequence[Path]) -> None:
    """Only of the files that `start` may import or launch."""
    code = Code(start, found.root if found.undecided else None, found.root)
    is_python = start.suffix in (".py", ".ipynb")
    files = code.reachable if is_python else code.files  # a shell may launch any
    lines = [found.origin + libraries.announcement]
    if found.undecided:
        lines += _silent_changes([*files, *python_files(more_roots)], found)
    lines += [*libraries.warnings, *bounds.warnings(code, files, found.bounds)]
    if not (has_gpu() or start.is_dir()):
        lines += _gpu_flag([code] if is_python else _launched(code) or [code], found.shims)
    for line in lines:
        print(f"torchcompat: {line}", file=sys.stderr)


def has_gpu() -> bool:
    return os.environ.get("CUDA_VISIBLE_DEVICES") not in ("", "-1") and any(map(os.path.exists, _DRIVERS))


def _silent_changes(files: List[Path], found: Settings) -> Iterator[str]:
    if not any(map(_imports_something, files)):  # then it can meet no library's change
        return
    from torchcompat.findings.exposure import exposure  # a quarter of a start

    is_on_gpu = has_gpu() and found.shims.isdisjoint(_NEEDS)
    exposed = exposure(files, {name for name in found.undecided if is_on_gpu or not BREAKS[name].needs_gpu})
    if exposed:
        heading = "these silent changes may alter the results; set --written-for VERSION to undo them"
        lines = (f"  {shim} ({relative(place)}): {BREAKS[shim].summary}" for shim, place in exposed.items())
        yield "\n".join([heading, *lines])


def _imports_something(file: Path) -> bool:
    try:
        return b"import" in file.read_bytes()
    except OSError:
        return False


def _launched(shell: Code) -> List[Code]:
    """The scripts that a shell script names outside its comments. `$HERE/train.py` is looked for as `train.py`."""
    names = re.findall(r"[\w./-]+\.py\b", re.sub(r"(?m)(^|\s)#.*|\$\w+", " ", shell.text(shell.start)))
    paths = (folder / name.lstrip("/") for name in names for folder in (Path.cwd(), shell.start.parent, shell.root))
    return [Code(path, None, shell.root) for path in dict.fromkeys(filter(os.path.isfile, paths))]


def _gpu_flag(scripts: List[Code], shims: AbstractSet[str]) -> Iterator[str]:
    if "as-gpu" in shims or not any("cuda" in code.text(path) for code in scripts for path in code.in_use):
        return
    from torchcompat.findings import gpu_use  # slow to import

    for flag, need in _NEEDS.items():
        for code in scripts:
            place = flag not in shims and gpu_use.first_need(code, flag)
            if place:
                yield f"{relative(place[0])}:{place[1]} {need}, and this machine has none; add --{flag}"
                return
