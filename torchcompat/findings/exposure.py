"""Which silent changes some code is likely to meet."""

from pathlib import Path
from typing import Container, Dict, Iterable

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.findings.search import Search
from torchcompat.source.reading import Unreadable, read


def exposure(files: Iterable[Path], among: Container[str] = BREAKS) -> Dict[str, str]:
    """For each silent change that the code is likely to meet, the first "path:line"."""
    silent = {record.id for record in BREAKS.values() if record.kind is Kind.SILENT and record.id in among}
    places: Dict[str, str] = {}
    for path in files:
        try:
            source = read(path)
        except Unreadable:
            continue  # Python will say so, if the file is ever imported
        for finding in Search(source, silent - set(places)).findings():
            places.setdefault(finding.record.id, f"{path}:{source.place(finding.line)}")
    return places
