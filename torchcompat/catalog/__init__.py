"""One record for each break, in a file or folder for each library. Reading it imports no torch."""

import os
from importlib import import_module
from typing import Dict, Iterator

from torchcompat.catalog._snapshot import Snapshot
from torchcompat.catalog.record import Break
from torchcompat.libraries import LIBRARIES


def _read(path: str) -> Iterator[Break]:
    """The records of a module of the catalog, such as "torch.nn", or of all modules below it."""
    module = import_module(f"{__name__}.{path}")
    for folder in getattr(module, "__path__", ()):  # `pkgutil` would do, but is slow to import
        for name in sorted(os.listdir(folder), key=lambda name: (not name.endswith(".py"), name)):
            stem, suffix = os.path.splitext(name)
            if suffix in (".py", "") and not name.startswith(("_", ".")):
                yield from _read(f"{path}.{stem}")
    for number, record in enumerate(() if hasattr(module, "__path__") else module.RECORDS):
        for position, rule in enumerate(record.rules):
            rule.origin = module.__name__, number, position
            if rule.use.startswith(":"):
                rule.use = f"torchcompat.legacy.{path}{rule.use}"
        yield record


_snapshot = Snapshot()
RECORDS = _snapshot.load() or tuple(
    record._replace(library=record.library or library.name)
    for library in LIBRARIES.values()
    if library.catalog
    for record in _read(library.catalog)
)
BREAKS: Dict[str, Break] = {record.id: record for record in RECORDS}
PYTHON2 = frozenset(record.id for record in RECORDS if record.is_for_python2)


def store_snapshot() -> None:
    """Spare later processes the import of the records. Only a run does this, since `check` writes nothing."""
    _snapshot.store(RECORDS)
