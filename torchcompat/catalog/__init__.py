"""One record for each break, in a file or folder for each library. Reading it imports no torch."""

import os
from importlib.machinery import SourceFileLoader
from typing import Any, Dict, Iterator

from torchcompat.catalog.record import Break
from torchcompat.libraries import LIBRARIES

_HOME = os.path.join(os.path.dirname(__file__), "")


def _files(place: str) -> Iterator[str]:
    """The files of records in a library's folder, or its one file, without the suffix."""
    if not os.path.isdir(place):
        yield place
        return
    names = sorted(name for name in os.listdir(place) if not name.startswith(("_", ".")))
    yield from (os.path.join(place, name[:-3]) for name in names if name.endswith(".py"))
    for folder in (os.path.join(place, name) for name in names if "." not in name):
        yield from _files(folder)


def _read(file: str) -> Iterator[Break]:
    """Every run reads every file. An import would also search for it, and for each of its packages."""
    path = file[len(_HOME) :].replace(os.sep, ".")
    name = f"{__name__}.{path}"
    namespace: Dict[str, Any] = {"__name__": name}
    exec(SourceFileLoader(name, f"{file}.py").get_code(name) or "", namespace)
    for record in namespace["RECORDS"]:
        for rule in record.rules:
            if rule.use.startswith(":"):
                rule.use = f"torchcompat.legacy.{path}{rule.use}"
        yield record


def _records() -> Iterator[Break]:
    for library in LIBRARIES.values():
        for file in _files(_HOME + library.catalog) if library.catalog else ():
            yield from _read(file)


RECORDS = tuple(_records())
BREAKS: Dict[str, Break] = {record.id: record for record in RECORDS}
