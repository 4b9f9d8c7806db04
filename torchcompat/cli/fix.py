"""`torchcompat fix`: edit a project so that plain python gives the old results."""

import difflib
import os
import sys
from collections import Counter
from pathlib import Path
from typing import List, Optional, Set

from torchcompat import __version__
from torchcompat.cli.output import count, say
from torchcompat.cli.usage import Parser
from torchcompat.errors import UsageError
from torchcompat.findings.search import Search
from torchcompat.fixing.evidence import Evidence
from torchcompat.fixing.fixer import Unfixable, fix
from torchcompat.fixing.writing import replace_file
from torchcompat.scope import Scope, files_in_scope
from torchcompat.source.project import find_root
from torchcompat.source.reading import Source, Unreadable, read

_OLDEST_PYTHON = (3, 8)


def main(arguments: List[str]) -> int:
    parser = Parser("torchcompat fix", description="Edit a project so that plain python gives the old results.")
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files and folders (default: this folder)")
    parser.add_argument("--written-for", metavar="VERSION", help="the torch that the code was written for")
    parser.add_argument("--report", metavar="FILE", help="also edit the lines where this `run --report` saw a shim act")
    parser.add_argument("--diff", action="store_true", help="print the edits as a patch, and change no file")
    options = parser.parse_intermixed_args(arguments)
    if sys.version_info < _OLDEST_PYTHON:
        raise UsageError("fix needs Python 3.8 or later, with or without torch; the code that it writes runs on 3.7")

    evidence = Evidence(options.report) if options.report else None
    written_for = options.written_for or (evidence.written_for if evidence else None)
    session = _Session(evidence, options.diff)
    for path, scope in files_in_scope(options.paths or ["."], written_for):
        try:
            session.fix_file(path, scope)
        except Unreadable as error:
            session.left.append(f"{path}:{error.line}: unreadable {error.cause}")
        except Unfixable as error:
            session.left.append(f"{path}: not edited: {error}")
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise
            session.left.append(f"{path}: not edited: {error.strerror}")
    return session.finish()


class _Session:
    def __init__(self, evidence: Optional[Evidence], only_show: bool) -> None:
        self.left: List[str] = []
        self._evidence = evidence
        self._only_show = only_show
        self._origins: Set[str] = set()
        self._ids: Set[str] = set()
        self._files = 0
        self._imports_us = False

    def fix_file(self, path: Path, scope: Scope) -> None:
        if scope.origin not in self._origins:
            self._origins.add(scope.origin)
            self._say(f"torchcompat: {scope.origin}")
        source = read(path)
        effects = self._evidence.effects_in(path, scope.root, source.data) if self._evidence else []
        if effects is None:
            raise Unfixable("it has changed since the report was written; make a new one with `run --report`")
        fixed = fix(source, scope.ids - scope.unsure, effects, self._evidence.seen if self._evidence else set())
        if fixed.source.data != source.data:
            if _leads_out(path):
                raise Unfixable("it is reached by a link that leads out of the project")
            self._write(path, source, fixed.source)
            self._files += 1
            self._imports_us |= fixed.source.text.count("torchcompat") > source.text.count("torchcompat")
            counts = sorted(Counter(fixed.ids).items())
            self._say(f"{path}: " + ", ".join(name if times == 1 else f"{name} ({times})" for name, times in counts))
        self.left += [f"{path}:{fault.place}: unreadable {fault.cause}" for fault in fixed.source.faults]
        self._ids.update(fixed.ids, Search(fixed.source, set()).kept)
        self.left += [f"{path}:{fixed.source.place(left.line)}: {left.id} {left.reason}" for left in fixed.left]
        doubts = Search(fixed.source, scope.unsure).findings() if scope.unsure else []
        for line, name in sorted({(finding.line, finding.record.id) for finding in doubts}):
            self.left.append(
                f"{path}:{fixed.source.place(line)}: {name} depends on the torch version; give --written-for"
            )

    def finish(self) -> int:
        for name in sorted(self._evidence.placeless - self._ids if self._evidence else ()):
            self.left.append(f'{name} took effect at no line of the project; put Old("{name}") into the main script')
        if self.left:
            self._say("\nLeft for a person:\n" + "\n".join(self.left) + "\n")
        verb = "Would edit" if self._only_show else "Edited"
        self._say(f"{verb} {count(self._files, 'file')}; {len(self.left) or 'nothing'} left for a person.")
        if self._imports_us:
            self._say(f"The code now imports torchcompat: pin torchcompat-legacy=={__version__} in its requirements.")
        return 1 if self.left else 0

    def _write(self, path: Path, old: Source, new: Source) -> None:
        if not self._only_show:
            replace_file(path, old.data, new.data)
            return
        name = os.fsencode(Path(os.path.relpath(path)).as_posix())
        ending = b"\t" if b" " in name else b""  # as git marks the end of such a name
        sides = _patch_lines(old.data), _patch_lines(new.data), b"a/" + name + ending, b"b/" + name + ending
        for line in difflib.diff_bytes(difflib.unified_diff, *sides):
            sys.stdout.buffer.write(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n")
        sys.stdout.buffer.flush()

    def _say(self, text: str) -> None:
        say(text, sys.stderr if self._only_show else sys.stdout)  # standard output is then the patch alone


def _patch_lines(data: bytes) -> List[bytes]:
    """Split as `patch` does: only at line feeds."""
    *lines, last = data.split(b"\n")
    return [line + b"\n" for line in lines] + ([last] if last else [])


def _leads_out(path: Path) -> bool:
    """Whether the path, from where the command runs, passes a link whose target is outside the link's project."""
    here = Path.cwd()
    spelled = Path(os.path.abspath(path))
    for step in (spelled, *spelled.parents):
        if step.is_symlink() and (step == spelled or here in step.parents):
            root = find_root(step.parent)
            target = Path(os.path.realpath(step))
            if root != target and root not in target.parents:
                return True
    return False
