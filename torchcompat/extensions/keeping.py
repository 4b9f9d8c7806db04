"""Keeping the user's files that a build in place would overwrite."""

import contextlib
import filecmp
import itertools
import os
import shutil
from pathlib import Path
from typing import Iterator

from torchcompat.source.project import python_files

_GENERATED = (".c", ".cpp", ".h")


@contextlib.contextmanager
def keeping_generated(root: Path) -> Iterator[None]:
    """Put Cython's earlier output back afterwards, since people edit it and commit it."""
    origins = (path for path in python_files([root], (".pyx",)) if path.suffix == ".pyx")
    files = [path.with_suffix(suffix).resolve() for path in origins for suffix in _GENERATED]
    copies = {file: Path(f"{file}.torchcompat") for file in files if file.is_file()}
    for file, copy in copies.items():
        if not copy.exists():
            os.replace(shutil.copy2(file, f"{copy}.new"), copy)
        elif not _same(file, copy):  # a build was killed, and the file may have been edited since
            shutil.copy2(file, _free_name(file))
    try:
        yield
    finally:
        for file, copy in copies.items():
            os.replace(copy, file)


@contextlib.contextmanager
def keeping_library(file: Path, last: Path) -> Iterator[bool]:
    """Yield whether `file` is another build than `last`, our own. If so, and it changes, leave a copy as FILE.orig."""
    copy, is_foreign = _free_name(file), file.exists() and not _same(file, last)
    if is_foreign:
        shutil.copy2(file, copy)
    try:
        yield is_foreign
        last.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, last)
    finally:
        if _same(file, copy):
            copy.unlink()


def _free_name(file: Path) -> Path:
    names = (Path(f"{file}{f'.{number}' if number else ''}.orig") for number in itertools.count())
    return next(name for name in names if not os.path.lexists(name))


def _same(one: Path, other: Path) -> bool:
    filecmp.clear_cache()
    return one.exists() and other.exists() and filecmp.cmp(one, other, shallow=False)
