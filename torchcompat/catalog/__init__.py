"""One record for each break, in a file or folder for each library. Reading it imports no torch."""

import os
from importlib import import_module
from typing import Dict, Iterator

from torchcompat.catalog.record import Break
from torchcompat.libraries import LIBRARIES


def _files(library: str) -> Iterator[str]:
    """The dotted paths of a library's files of records, below this package."""
    home = os.path.dirname(__file__)
    if not os.path.isdir(os.path.join(home, library)):
        yield library
    for folder, _, files in sorted(os.walk(os.path.join(home, library))):
        for file in sorted(files):
            if file.endswith(".py") and not file.startswith(("_", ".")):
                yield os.path.join(folder, file[:-3])[len(home) + 1 :].replace(os.sep, ".")


def _records() -> Iterator[Break]:
    for library in LIBRARIES.values():
        for path in _files(library.catalog):
            for record in import_module(f"{__name__}.{path}").RECORDS:
                for rule in record.rules:
                    if rule.use.startswith(":"):
                        rule.use = f"torchcompat.legacy.{path}{rule.use}"
                yield record


RECORDS = tuple(_records())
BREAKS: Dict[str, Break] = {record.id: record for record in RECORDS}
