"""The scripts that build a project's extensions. Nothing here runs them."""

import re
from pathlib import Path
from typing import Dict, Iterable, Iterator, List

from torchcompat.source.code import Code
from torchcompat.source.project import python_files

# The arguments for such a script, and its environment. Cython's earlier output may be too old for this Python.
ARGUMENTS = ("--command-packages=torchcompat.extensions", "build_each", "--work")
ENVIRONMENT = {"CYTHON_FORCE_REGEN": "1", "PYTHONUNBUFFERED": "1"}

_OTHER_SYSTEM = re.compile(r"win|mac")


def build_scripts(code: Code, files: Iterable[Path]) -> List[Path]:
    """One for each folder: `setup.py` if that has extensions, else a variant such as `setup_linux.py`."""
    found = (path for path in files if "ext_modules" in code.text(path) and path.suffix == ".py")
    found = (path for path in found if re.search(r"\bsetup\s*\(", code.bare(path)) and "ext_modules" in code.bare(path))
    by_folder: Dict[Path, Path] = {}
    for path in sorted(found, key=lambda path: (path.name != "setup.py", bool(_OTHER_SYSTEM.search(path.name)), path)):
        by_folder.setdefault(path.parent, path)
    return sorted(by_folder.values())


def tools(code: Code, files: Iterable[Path], scripts: List[Path]) -> Iterator[str]:
    """The distributions that building needs, be it by these scripts or while the project runs."""
    uses_torch = any("cpp_extension" in code.text(path) and "cpp_extension" in code.bare(path) for path in files)
    yield from ["setuptools"] * bool(scripts or uses_torch) + ["ninja"] * uses_torch
    if any("Cython" in code.bare(script) or has_source(script, ".pyx") for script in scripts):
        yield "Cython"


def has_source(script: Path, suffix: str) -> bool:
    return any(path.suffix == suffix for path in python_files([script.parent], (suffix,)))


def import_folder(name: str, file: str) -> Path:
    """What must be on Python's path for the extension `name` to be found in `file`."""
    return Path(file).parents[name.count(".")]
