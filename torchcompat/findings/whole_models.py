"""Where a project loads a whole model, which today's torch refuses."""

from contextlib import suppress
from pathlib import Path
from typing import Iterable, Optional, Tuple

from torchcompat import versions
from torchcompat.catalog import BREAKS


def first_load(files: Iterable[Path]) -> Optional[Tuple[Path, int]]:
    """The file and line. It runs at every start, so only a file that spells out `torch.load` is parsed."""
    for path in files:
        with suppress(OSError):
            if b"torch.load" not in path.read_bytes():
                continue
            if not versions.at_least("torch", "2.6"):
                return None
            from torchcompat.findings.search import search_file

            ids = {record.id for record in BREAKS.values() if record.runs_code or record.fallback_for}
            for finding in search_file(path, ids).findings():
                if finding.rule.target == "torch.load":
                    return path, finding.line
    return None
