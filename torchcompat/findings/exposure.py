"""Which silent changes some code is likely to meet."""

from pathlib import Path
from typing import Container, Dict, Iterable

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.findings.search import search_file


def exposure(files: Iterable[Path], among: Container[str] = BREAKS) -> Dict[str, str]:
    """For each silent change that the code is likely to meet, the first "path:line"."""
    silent = {record.id for record in BREAKS.values() if record.kind is Kind.SILENT and record.id in among}
    places: Dict[str, str] = {}
    for path in files:
        search = search_file(path, silent - set(places))
        for finding in search.findings():
            places.setdefault(finding.record.id, f"{path}:{search.source.place(finding.line)}")
    return places
