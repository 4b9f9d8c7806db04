"""What else may lie behind a difference, or hide one, where no shim does."""

import contextlib
import re
from pathlib import Path
from typing import Dict, Iterator, List, Tuple

import importlib_metadata

from torchcompat.folders import relative
from torchcompat.trace.gaps import Gap
from torchcompat.trace.locating import first_layer
from torchcompat.trace.probe import Note
from torchcompat.trace.reader import Trace
from torchcompat.verify.runs import Run

_SERIALIZED = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05", b"PK\3\4", b"\x93NUMPY", b"\x89HDF")
_LACKING = re.compile(
    r"(?m)^(?:ModuleNotFound|Import|Attribute)Error: (No module named|module|.* on <module|.* from) '(\w+)(\.?)"
)
_TORCH_LACKS = re.compile(
    r"(?m)^\w+Error: (?:(?:module 'torch(?:\.[\w.]+)?'|'(?:Tensor|Parameter|Variable|\w+LR)' object) has no attribute '"
    r"|No module named 'torch\.(?:\w+\.)*|cannot import name '(?=\w+' from 'torch[.']))(\w+)'"
)


def missing_from_torch(run: Run) -> str:
    """The name that torch or a tensor lacked when the run ended, or ""."""
    return "".join(_TORCH_LACKS.findall(run.output[-2000:])[-1:])


def failed_import(run: Run) -> Tuple[str, bool]:
    """The package that lacked a name when the run ended, or "", and whether the whole of it was missing."""
    for words, name, dot in _LACKING.findall(run.output[-2000:])[-1:]:
        return name, words == "No module named" and not dot
    return "", False


def changed_libraries(reference: Run, today: Run) -> Dict[str, Tuple[str, str]]:
    """Those that the project imported, each with its two versions."""
    old, new = _versions(reference), _versions(today)
    return {name: (old[name], new[name]) for name in sorted(old) if new.get(name, old[name]) != old[name]}


def _versions(run: Run) -> Dict[str, str]:
    imported = {name for names in run.notes[Note.IMPORTED] for name in names}
    found = {}
    for path in run.notes[Note.SEARCH_PATH][:1]:
        for distribution in reversed(list(importlib_metadata.distributions(path=path))):
            records = (distribution.read_text("RECORD") or "").splitlines()
            provided = {record.partition("/")[0].partition(".")[0] for record in records}
            found.update(dict.fromkeys(imported & provided, distribution.version))
    return found


def library_of_layer(today: Run, a: Trace, b: Trace, gap: Gap) -> Iterator[str]:
    layer = first_layer(a, b, gap)
    if layer and not layer[1]:
        library = dict(today.notes[Note.LAYER]).get(layer[0].rpartition("(")[2].rstrip(")"), "torch")
        if library != "torch":
            yield f"That layer is not the project's: it comes from {library}, of which each side has its own release."


def earlier_files(reference: Run, today: Run) -> List[str]:
    """The pickles and arrays that were there before, and that the runs read."""
    read = {Path(path) for run in (reference, today) for (path,) in run.notes[Note.READ]}
    found = []
    for path in read - {*reference.files, *today.files}:
        with contextlib.suppress(OSError):
            if path.is_file():
                with open(path, "rb") as file:
                    found += [relative(path)] * file.read(8).startswith(_SERIALIZED)
    return found
