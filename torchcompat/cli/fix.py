"""`torchcompat fix`: edit a project so that plain python gives the old results."""

import contextlib
import difflib
import functools
import os
import sys
from collections import Counter
from pathlib import Path
from typing import Dict, Iterator, List, Optional, Set, Tuple

from torchcompat import settings
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.cli import unseen
from torchcompat.cli.output import count, say
from torchcompat.cli.usage import Parser
from torchcompat.errors import UsageError
from torchcompat.findings import cpp
from torchcompat.fixing.evidence import RunReport
from torchcompat.fixing.fixer import Fixed, Job, Unfixable, fix
from torchcompat.fixing.neighbours import Neighbours
from torchcompat.fixing.recording import entries_to_record
from torchcompat.fixing.writing import Backups, write_file
from torchcompat.folders import relative
from torchcompat.scope import FileSettings, files_in_scope
from torchcompat.settings.section import read_section, with_entries
from torchcompat.source.project import find_root, python_files
from torchcompat.source.reading import Unreadable, read

_OLDEST_PYTHON = (3, 8)
_FLAGS = {record.id for record in BREAKS.values() if record.kind is Kind.OPTIONAL}


def main(arguments: List[str]) -> int:
    parser = Parser("torchcompat fix", description="Edit a project so that plain python gives the old results.")
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files and folders (default: this folder)")
    parser.add_argument("--written-for", metavar="VERSION", help="the torch that the code was written for")
    parser.add_argument("--report", metavar="FILE", help="also edit the lines where this `run --report` saw a shim act")
    parser.add_argument("--diff", action="store_true", help="print the edits as a patch, and change no file")
    options = parser.parse_intermixed_args(arguments)
    if sys.version_info < _OLDEST_PYTHON:
        raise UsageError("fix needs Python 3.8 or later, with or without torch; the code that it writes runs on 3.7")

    evidence = RunReport(options.report) if options.report else None
    paths, written_for = options.paths or ["."], options.written_for
    # The project's own dating may be a range, of which a report holds only one end.
    if evidence and not written_for and evidence.written_for != _dated(Path(paths[0])):
        written_for = evidence.written_for
    session = _Command(evidence, options.diff)
    # Every file is dated before any is edited, since an edit such as `.item()` is a sign of a later torch.
    scopes = list(files_in_scope(paths, written_for))
    for path in map(Path, paths):
        session.plan_to_record(path, written_for)
    for path, scope in scopes:
        if path.suffix.lower() not in cpp.SUFFIXES:
            with session.trying(path):
                session.fix_file(path, scope)
    for path in cpp.files(paths):
        with session.trying(path):
            session.left += [
                (f"{path}:{line}", f"{each.id} see `torchcompat explain {each.id}`")
                for line, _, each in cpp.findings(path)
            ]
    dated = next((scope.written_for for _, scope in scopes if scope.written_for), None)
    is_lost = dated and session.has_edited and not _dated(Path(paths[0]))
    return session.finish(dated if is_lost else None)


def _dated(start: Path) -> Optional[str]:
    return settings.resolve(start, allow_ports=True).written_for


class _Command:
    def __init__(self, evidence: Optional[RunReport], only_show: bool) -> None:
        self.left: List[Tuple[str, str]] = []  # each place, and what is wrong there
        self._evidence = evidence
        self._only_show = only_show
        self._neighbours = functools.lru_cache(maxsize=None)(Neighbours)
        self._origins: Set[str] = set()
        self._ids: Set[str] = set()
        self._unseen: List[Tuple[str, str, str]] = []
        self._scripting: Optional[Path] = None
        self._files = 0
        self._imports_us = False
        self._backups = Backups()
        self._to_record: Dict[Path, Dict[str, str]] = {}

    def plan_to_record(self, path: Path, written_for: Optional[str]) -> None:
        """A version that was given for one file says nothing of the others in its folder."""
        folder = Path(os.path.realpath(path if path.is_dir() else path.parent))
        is_whole = path.is_dir() or not written_for or len(list(python_files([folder]))) == 1
        section = read_section(folder, find_root(folder))
        if is_whole and path.suffix != ".ipynb" and "written-for" not in section and folder not in self._to_record:
            self._to_record[folder] = entries_to_record(folder, written_for)

    def _record_version(self, edited: Path, root: Path) -> None:
        for folder in Path(os.path.realpath(edited)).parents:
            entries = self._to_record.pop(folder, None)
            if entries:
                with self.trying(folder / "setup.cfg"):
                    path, old, new = with_entries(folder, entries)
                    self._write(path, old, new, root)
                    self._say(f"{relative(path)}: written-for = {entries['written-for']}, for later commands")

    @contextlib.contextmanager
    def trying(self, path: Path) -> Iterator[None]:
        """What goes wrong with one file does not stop the rest."""
        try:
            yield
        except Unreadable as error:
            self.left.append((f"{path}:{error.line}", f"unreadable {error.cause}"))
        except Unfixable as error:
            self.left.append((str(path), f"not edited: {error}"))
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise
            self.left.append((str(path), f"not edited: {error.strerror}"))

    def fix_file(self, path: Path, scope: FileSettings) -> None:
        if scope.origin not in self._origins:
            self._origins.add(scope.origin)
            self._say(f"torchcompat: {scope.origin}")
        source = read(path)
        effects = self._evidence.effects_in(path, scope.root, source.data) if self._evidence else []
        if effects is None:
            raise Unfixable("it has changed since the report was written; make a new one with `run --report`")
        seen = self._evidence.seen if self._evidence else set()
        job = Job(path, scope.ids - scope.unsure - _FLAGS, scope.written_for, self._neighbours(scope.root), seen)
        job = job._replace(libraries=scope.libraries)
        lines = [(name, source.line_at(place)) for name, place in effects]
        parts = [fix(source, job, [(name, line) for name, line in lines if line])]
        for cell in source.programs:
            parts.append(fix(source.reread(parts[-1].source.data, cell), job))
        new, ids = parts[-1].source.data, [name for part in parts for name in part.ids]
        if new != source.data:
            self._write(path, source.data, new, scope.root)
            self._record_version(path, scope.root)
            self._files += 1
            if new.count(b"torchcompat") > source.data.count(b"torchcompat"):
                self._imports_us = True
                self._scripting = self._scripting or job.neighbours.scripting
            counts = sorted(Counter(ids).items())
            self._say(f"{path}: " + ", ".join(name if times == 1 else f"{name} ({times})" for name, times in counts))
        for part in parts:
            self._note_remaining(path, scope, part)

    def _note_remaining(self, path: Path, scope: FileSettings, fixed: Fixed) -> None:
        place = fixed.source.place
        search = scope.search(fixed.source)
        self._ids.update(fixed.ids, search.kept)
        self.left += [(f"{path}:{fault.place}", f"unreadable {fault.cause}") for fault in fixed.source.faults]
        self.left += [(f"{path}:{place(left.line)}", f"{left.id} {left.reason}") for left in fixed.left]
        for line, name in sorted({(found.line, found.record.id) for found in search.findings()}):
            if name in scope.unsure:
                self.left.append((f"{path}:{place(line)}", f"{name} depends on the torch version; give --written-for"))
            elif name in scope.outgrown:
                advice = f"give an earlier --written-for, or set `with = {name}`"
                self.left.append((f"{path}:{place(line)}", f"{name} is older than the project's torch; {advice}"))
        self._unseen += [(found.record.id, found.name, f"{path}:{place(found.line)}") for found in search.unseen()]

    @property
    def has_edited(self) -> bool:
        return bool(self._files) and not self._only_show

    def finish(self, version_to_name: Optional[str]) -> int:
        evidence = self._evidence
        for name in sorted(evidence.without_line - self._ids if evidence else ()):
            self.left.append((name, f'took effect at no line of the project; put Old("{name}") into the main script'))
        for name, place in evidence.flags.items() if evidence else ():
            advice = f"which `fix` never writes; see `torchcompat explain {name}`"
            self.left.append((place or "the report", f"{name} the run needed --{name}, {advice}"))
        if evidence and not evidence.is_complete:
            self.left.append(("the report", "it lost some of the run's effects; make a new one with `run --report`"))
        if self.left:
            self._say("\n".join(["\nNeeds a manual fix:", *_folded(self.left), ""]))
        verb = "Would edit" if self._only_show else "Edited"
        rest = f"; {len(self.left)} to fix by hand" if self.left else ""
        self._say(f"{verb} {count(self._files, 'file')}{rest}.")
        for folder in self._backups.folders.values():
            self._say(f"The originals that git cannot restore are in {relative(folder)}; copy them back to undo this.")
        if self._imports_us:
            self._say("The code now imports torchcompat: pin torchcompat-legacy @ git+<URL>@<COMMIT> in requirements.")
        if version_to_name:
            setting = f"`written-for = {version_to_name}` under [torchcompat] in setup.cfg"
            self._say(f"Nothing in the project shows its version now; for later commands, put {setting}.")
        self._say("\n".join(self._unchecked()))
        return 1 if self.left else 0

    def _unchecked(self) -> Iterator[str]:
        reach = "code that the run did not reach" if self._evidence else unseen.VALUES
        yield from unseen.describe(self._unseen, reach)
        if self._scripting:
            yield f"  what {relative(self._scripting)} gives to TorchScript, which can't compile `old(...)`"
        if not self._evidence:
            yield "Next: torchcompat run --report report.json SCRIPT, and then torchcompat fix --report report.json"

    def _write(self, path: Path, old: Optional[bytes], new: bytes, root: Path) -> None:
        if _links_outside(path):
            raise Unfixable("it is reached by a link that leads out of the project")
        if not self._only_show:
            if old is not None:
                self._backups.keep(path, old, root)
            write_file(path, old, new)
            return
        name = os.fsencode(relative(path))
        ending = b"\t" if b" " in name else b""  # as git marks the end of such a name
        before = b"/dev/null" if old is None else b"a/" + name + ending
        sides = _patch_lines(old or b""), _patch_lines(new), before, b"b/" + name + ending
        for line in difflib.diff_bytes(difflib.unified_diff, *sides):
            sys.stdout.buffer.write(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n")
        sys.stdout.buffer.flush()

    def _say(self, text: str) -> None:
        say(text, sys.stderr if self._only_show else sys.stdout)  # standard output is then the patch alone


def _folded(left: List[Tuple[str, str]]) -> Iterator[str]:
    places: Dict[str, List[str]] = {}
    for place, problem in left:
        places.setdefault(problem, []).append(place)
    for problem, (first, *others) in places.items():
        yield f"{first}: {problem}"
        yield from (f"    also at {', '.join(others[start : start + 4])}" for start in range(0, len(others), 4))


def _patch_lines(data: bytes) -> List[bytes]:
    """Split as `patch` does: only at line feeds."""
    *lines, last = data.split(b"\n")
    return [line + b"\n" for line in lines] + ([last] if last else [])


def _links_outside(path: Path) -> bool:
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
