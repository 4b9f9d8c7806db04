"""What a traceback tells of the code that crashed, with the script's own source if that is at hand."""

import ast
import os
import re
from pathlib import Path
from typing import Dict, Iterator, List, Set, Tuple

from torchcompat.source.project import Project, find_root, python_files
from torchcompat.source.reading import Source, Unreadable, read
from torchcompat.source.scopes import literal

_FRAME = re.compile(r'File "([^"\n]+)", line (\d+)(?:, in (\S+))?\r?\n(?:[> ]{4,}(.*))?')
_WORD = re.compile(r"\w+")
_IMPORTS_ANYTHING = {"__import__", "import_module", "load_source", "spec_from_file_location", "run_path", "exec"}
_MOST_FILES = 500


class Crashed:
    def __init__(self, traceback: str) -> None:
        self.sources: Dict[Path, Source] = {}  # the project's files that the script may have run
        self.lines: Set[Tuple[Path, int]] = set()  # those of the traceback
        self.is_whole = False  # whether `words` covers all that the script can have run
        self.words = set(_WORD.findall(_FRAME.sub(self._take_frame, traceback)))
        for source in self.sources.values():
            self.words.update(_identifiers(source))
        if self.is_whole:
            self._follow_imports()

    def _take_frame(self, frame: "re.Match[str]") -> str:
        """Read a frame's file if it is the project's. Returns what of the frame still counts as the error's text."""
        name, line, function, code = frame.groups("")
        if not self.sources and os.path.isfile(name):
            self._project = Project([str(find_root(Path(name)))])
        if not (os.path.isfile(name) and self._project.contains(name)):
            return frame.group()
        path = Path(os.path.realpath(name))
        try:
            source = self.sources.get(path) or read(path)
        except Unreadable:
            return frame.group()
        if code.strip() not in "".join(source.lines[int(line) - 1 : int(line)]):
            return frame.group()  # it has been edited since, or is another project's file of the same name
        if not self.sources:
            is_first = not re.search(r"<module>|<ipython-|Cell In", frame.string[: frame.start()])
            self.is_whole = function == "<module>" and is_first
        self.sources[path] = source
        self.lines.add((path, int(line)))
        return ""

    def _follow_imports(self) -> None:
        """A file counts as imported if the code read so far spells its name, or that of a folder above it."""
        root = Path(self._project.roots[0])
        waiting = [path for path in python_files([root]) if path.suffix == ".py" and path not in self.sources]
        while True:
            takes_all = bool(self.words & _IMPORTS_ANYTHING)
            named = {path for path in waiting if takes_all or self.words & {*path.relative_to(root).parts, path.stem}}
            self.is_whole = len(self.sources) + len(named) <= _MOST_FILES
            if not (named and self.is_whole):
                return
            waiting = [path for path in waiting if path not in named]
            for path in sorted(named):
                try:
                    self.sources[path] = read(path)
                except Unreadable:
                    continue  # Python could not have imported it either
                self.words.update(_identifiers(self.sources[path]))


def _identifiers(source: Source) -> Iterator[str]:
    """Those of the code and of strings that may name something; comments and sentences have none."""
    for node in source.scopes.parents:
        texts: List[object] = [getattr(node, field, None) for field in ("id", "attr", "name", "arg", "module")]
        for text in (*texts, literal(node) if isinstance(node, ast.expr) else None):
            if isinstance(text, str) and " " not in text:
                yield from _WORD.findall(text)
