"""A notebook's JSON: its code cells, and changing them so that every other byte stays as it is."""

import json
import re
from typing import Any, Dict, Iterable, List, Tuple

_STRING = re.compile(rb'("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?')  # with the colon, a key
_CHARACTER = re.compile(rb"(?i)\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|[\xc0-\xff][\x80-\xbf]*|.")
_IS_CODE = {"code": True, "markdown": False, "raw": False}


class BadNotebook(Exception):
    def __init__(self, cause: str, line: int = 1) -> None:
        super().__init__(cause)
        self.line = line


def code_cells(data: bytes) -> Dict[int, str]:
    """The text of each Python cell by its number, which counts cells of all kinds from 1, as JupyterLab does."""
    notebook = _load(data)
    if not (isinstance(notebook, dict) and isinstance(notebook.get("nbformat"), int)):
        raise BadNotebook("not a notebook: it names no nbformat")
    if notebook["nbformat"] < 4:
        cure = "jupyter nbconvert --to notebook --inplace"
        raise BadNotebook(f"a notebook of the old nbformat {notebook['nbformat']}; update it with `{cure}`")
    try:
        cells = {
            number: "".join(cell["source"])
            for number, cell in enumerate(notebook["cells"], 1)
            if _IS_CODE[cell["cell_type"]]
        }
    except (KeyError, TypeError):
        raise BadNotebook("not a notebook: it needs a list of cells with sources, code, markdown or raw") from None
    return cells if "python" in _language(notebook).lower() else {}


def splice(data: bytes, changes: Iterable[Tuple[int, int, int, str]]) -> bytes:
    """Make changes, which come in order. Each is a cell's number, a span of its characters, and their new text."""
    # The same JSON, with each string's position in its place.
    layout = json.loads(_STRING.sub(lambda found: found.group() if found.group(2) else b"%d" % found.start(), data))
    parts, cursor = [], 0
    for number, start, end, text in changes:
        source = layout["cells"][number - 1]["source"]
        is_list = isinstance(source, list)
        offsets = _offsets(data, source if is_list else [source])
        lines = re.split(r"(?<=\n)", text) if is_list else [text]
        between = _between_lines(data, source[0]) if is_list else b""
        parts += [data[cursor : offsets[start]], between.join(json.dumps(line)[1:-1].encode() for line in lines)]
        cursor = offsets[end]
    return b"".join([*parts, data[cursor:]])


def _load(data: bytes) -> Any:
    try:
        return json.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise BadNotebook("not UTF-8, as a notebook must be", data.count(b"\n", 0, error.start) + 1) from None
    except json.JSONDecodeError as error:
        raise BadNotebook(f"not valid JSON: {error.msg} (column {error.colno})", error.lineno) from None
    except (ValueError, RecursionError) as error:
        raise BadNotebook(f"not valid JSON: {error}") from None


def _language(notebook: Any) -> str:
    for section, key in (("kernelspec", "language"), ("language_info", "name")):
        try:
            return str(notebook["metadata"][section][key])
        except (KeyError, TypeError):
            continue
    return "python"


def _offsets(data: bytes, strings: List[int]) -> List[int]:
    """Where each character of a cell begins in the file, and where the last one ends."""
    offsets: List[int] = []
    for start in strings:
        string = _STRING.match(data, start)
        assert string is not None
        end = string.end(1) - 1
        offsets += [character.start() for character in _CHARACTER.finditer(data, start + 1, end)]
    return [*offsets, end]


def _between_lines(data: bytes, first: int) -> bytes:
    """What ends one string of a cell's list and begins the next, indented as the string at `first` is."""
    return b'",' + data[data.rindex(b"[", 0, first) + 1 : first] + b'"'
