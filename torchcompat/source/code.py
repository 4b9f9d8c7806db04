"""A project's code as plain text. Every run dates its project, and parsing all of it would take seconds."""

import functools
import os
import re
from pathlib import Path
from typing import Dict, Iterator, List, Optional, Set

from torchcompat.source.project import python_files

_STRING_OR_COMMENT = r"""(?s)#[^\n]*|\"\"\".*?\"\"\"|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_SCRIPT_MARKERS = ("__main__", ".parse_args(")
_IMPORT = r"(?m)^(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|(?:\\\n|[^\n;])*)"
_ANY_IMPORT = r"(?:\bfrom[ \t]+[\w.]+[ \t]+)?\bimport\b[ \t]*(?:\([^)]*\)|(?:\\\n|[^\n;])*)"


class Code:
    """The Python files under `top`, by default the folder of `start`, and those under `root` that `start` imports.

    A notebook counts only if it is `start`: a demo is often years younger than the code that it shows.
    """

    def __init__(self, start: Path, top: Optional[Path], root: Path) -> None:
        self.start, self.root = Path(os.path.realpath(start)), root
        self._top = top = top or (self.start if start.is_dir() else self.start.parent)
        self._texts: Dict[Path, str] = {}
        self._bare: Dict[Path, str] = {}
        self._listed: Optional[List[Path]] = None
        self._files: Optional[List[Path]] = None
        self._reachable: Optional[List[Path]] = None
        self.scripts = list(filter(self._is_script, self._under_top())) if start.is_dir() else [self.start]
        self.in_use = self.imported_by(self.scripts)

    @property
    def files(self) -> List[Path]:
        if self._files is None:
            self._files = list(dict.fromkeys([*self.in_use, *self._under_top()]))
        return self._files

    def _under_top(self) -> List[Path]:
        if self._listed is None:
            self._listed = [path for path in python_files([self._top]) if path.suffix == ".py"]
        return self._listed

    @property
    def reachable(self) -> List[Path]:
        """The files that `start` holds, or may import or launch, as far as their names show."""
        if self._reachable is None:
            found = [path for path in self.files if path in self.in_use or self.start in path.parents]
            taken, has_all_but_scripts = set(map(module_name, found)), False
            rest: Dict[str, Set[Path]] = {}  # by the module's name
            for path in set(self.files).difference(found):
                rest.setdefault(module_name(path), set()).add(path)
            for path in found if rest else ():  # which grows
                bare = self.bare(path)
                words = set(re.findall(r"\w+", " ".join(re.findall(_ANY_IMPORT, bare))))
                words.update(re.findall(r"\b(\w+)\.py\b", self.text(path)))  # what it may launch
                # A name that is found already means that file, unless the import also names the other one's folder.
                reached = {
                    other
                    for name in words.intersection(rest)
                    for other in rest[name]
                    if name not in taken or other.parent.name in words or other.parent == path.parent
                }
                if not has_all_but_scripts and any(word in bare for word in ("importlib", "__import__", "hydra")):
                    has_all_but_scripts = True
                    reached.update(one for paths in rest.values() for one in paths if not self.looks_like_a_script(one))
                for other in sorted(reached):
                    found.append(other)
                    taken.add(module_name(other))
                    rest[module_name(other)].remove(other)
            self._reachable = found
        return self._reachable

    def text(self, path: Path) -> str:
        if path not in self._texts:
            self._texts[path] = text_in(path)
        return self._texts[path]

    def bare(self, path: Path) -> str:
        """The text without strings and comments, line for line."""
        if path not in self._bare:
            self._bare[path] = _without_strings(self.text(path))
        return self._bare[path]

    def _is_script(self, path: Path) -> bool:
        return self.start in path.parents and self.looks_like_a_script(path)

    def looks_like_a_script(self, path: Path) -> bool:
        return path.stem.startswith(("main", "train")) or any(sign in self.text(path) for sign in _SCRIPT_MARKERS)

    def imported_by(self, scripts: List[Path]) -> List[Path]:
        """The scripts, and the files that they are sure to import: by statements that no `if` or `try` encloses."""
        homes = {script: script.parent for script in scripts}  # where the search for modules begins
        found = list(scripts)
        for path in found:  # which grows
            for imported in self._imports(path, homes[path]):
                if imported not in homes:
                    homes[imported] = homes[path]
                    found.append(imported)
        return found

    def _imports(self, path: Path, home: Path) -> Iterator[Path]:
        for package, names in re.findall(_IMPORT, self.bare(path)):
            dots = len(package) - len(package.lstrip("."))
            bases = list(path.parents)[dots - 1 : dots] if dots else dict.fromkeys([home, self._top, self.root])
            for name in re.findall(r"(?:^|,)[\s(\\]*([\w.*]+)", names):
                parts = [part for part in f"{package}.{name}".split(".") if part]
                for base in bases:
                    files = list(_modules(base, parts))
                    yield from (file for file in files if self.root in file.parents)
                    if files:
                        break


@functools.lru_cache(maxsize=256)  # a start makes several `Code`s
def _without_strings(text: str) -> str:
    return re.sub(_STRING_OR_COMMENT, lambda gone: "\n" * gone.group().count("\n"), text)


def text_in(path: Path) -> str:
    try:
        return text_of(path, path.read_bytes()) if path.is_file() else ""
    except OSError:
        return ""


def text_of(path: Path, data: bytes) -> str:
    """The code in a file's bytes, right as far as it is ASCII."""
    if path.suffix.lower() != ".ipynb":
        return re.sub(r"\r\n?", "\n", data.decode("utf-8-sig", "replace"))
    from torchcompat.source.notebook import BadNotebook, code_cells

    try:
        return "\n".join(code_cells(data).values())
    except BadNotebook:
        return ""


def module_name(path: Path) -> str:
    return path.parent.name if path.stem == "__init__" else path.stem


def _modules(base: Path, parts: List[str]) -> Iterator[Path]:
    """The files that importing a dotted name from the folder `base` runs."""
    folder = str(base)
    for part in parts:
        folder = os.path.join(folder, part)
        yield from map(Path, filter(os.path.isfile, (f"{folder}.py", os.path.join(folder, "__init__.py"))))
        if not os.path.isdir(folder):
            return
