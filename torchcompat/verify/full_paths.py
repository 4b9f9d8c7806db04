"""Finding the full paths into a folder that a script or a configuration spells out.

The file system judges each, since a folder has many names: through links, from `~`, and on Windows in any case and with
either slash, single or escaped.
"""

import os
import re
from pathlib import Path
from typing import Callable, Optional, Tuple

_ANCHOR = r"(?:~|[A-Za-z]:)[\\/]+" if os.name == "nt" else "~?/"
_START = re.compile(rf"(?<![\w./~-])(?=({_ANCHOR}[\w.][^\0\r\n]{{0,1024}}))")
_END_OF_NAME = re.compile(r"(?<=[^\s\\/])(?![\w.-])")


def replace(text: str, folder: Path, new_place: Callable[[Path], Path]) -> str:
    """The new places are written with forward slashes, which mean the same in every kind of quotes."""
    parts, done = [], 0
    for start in _START.finditer(text):
        found = start.start() >= done and _way_in(start.group(1), folder)
        if found:
            parts += [text[done : start.start()], new_place(found[1]).as_posix()]
            done = start.start() + found[0]
    return "".join([*parts, text[done:]])


def _way_in(line: str, folder: Path) -> Optional[Tuple[int, Path]]:
    """The length of the first part of `line` that leads into the folder, and where it leads."""
    found = None
    after_drive = len(os.path.splitdrive(line)[0]) + 2  # `C:` alone would name the working directory
    for end in (match.start() for match in _END_OF_NAME.finditer(line, after_drive)):
        path = os.path.expanduser(line[:end])
        exists = os.path.exists(path)
        if exists:  # a name may hold spaces, so a longer one overrules a shorter
            real = Path(os.path.realpath(path))
            found = (end, real) if folder in (real, *real.parents) else None
        if line.startswith(("/", os.sep), end) and (found or not exists):
            break
    return found
