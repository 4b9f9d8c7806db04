"""The edits of one `fix`, file by file, and what is said of them."""

import contextlib
import difflib
import functools
import os
import sys
from collections import Counter
from pathlib import Path
from typing import Dict, Iterator, List, Optional, Set, Tuple

from torchcompat import settings
from torchcompat.catalog import BREAKS, PYTHON2
from torchcompat.catalog.record import Kind
from torchcompat.cli.output import count, say
from torchcompat.findings import cpp
from torchcompat.fixing import pinning
from torchcompat.fixing.evidence import RunReport
from torchcompat.fixing.fixer import Fixed, Job, Unfixable, fix
from torchcompat.fixing.neighbours import Neighbours
from torchcompat.fixing.recording import entries_to_record
from torchcompat.fixing.writing import Backups, write_file
from torchcompat.folders import relative
from torchcompat.scope import FileSettings, files_in_scope, origins
from torchcompat.settings.section import read_section, with_entries
from torchcompat.source.project import find_root, python_files
from torchcompat.source.reading import Unreadable, read

_SAY_PYTHON_2 = "if the whole project is for Python 2, set `python = 2` under [torchcompat] in setup.cfg"
_FLAGS = {record.id for record in BREAKS.values() if record.kind is Kind.OPTIONAL}


class Editing:
    def __init__(self, evidence: Optional[RunReport], only_show: bool, is_announced: bool = False) -> None:
        """`is_announced` says that the project's version has been printed."""
        self.edited: List[Path] = []
        self.written: List[Path] = []  # those, and the files of settings
        self.undecided: List[str] = []  # the places whose edit waits for the version
        self._left: List[Tuple[str, str]] = []  # each other place that is not fixed, and what is wrong there
        self._evidence = evidence
        self._only_show = only_show
        self._is_announced = is_announced
        self._neighbours = functools.lru_cache(maxsize=None)(Neighbours)
        self._ids: Set[str] = set()
        self._scripting: Optional[Path] = None
        self._imports_us = False
        self._lost_version: Optional[str] = None
        self._backups = Backups()
        self._to_record: Dict[Path, Dict[str, str]] = {}

    @property
    def is_complete(self) -> bool:
        return not (self._left or self.undecided)

    def edit(self, paths: List[str], written_for: Optional[str]) -> None:
        evidence = self._evidence
        # The project's own dating may be a range, of which a report holds only one end.
        if evidence and not written_for and evidence.written_for != _dated(Path(paths[0])):
            written_for = evidence.written_for
        # Every file is dated before any is edited, since an edit such as `.item()` is a sign of a later torch.
        scopes = list(files_in_scope(paths, written_for))
        for origin in origins(scope for _, scope in scopes)[self._is_announced :]:
            self.say(f"torchcompat: {origin}")
        for path in map(Path, paths):
            self._plan_to_record(path, written_for)
        unconverted = {path: scope.root for path, scope in scopes if scope.is_python2}
        wholes = set(unconverted.values()).intersection(Path(os.path.realpath(path)) for path in paths)
        for path, scope in scopes:
            if path.suffix.lower() not in cpp.SUFFIXES:
                with self._trying(path):
                    self._fix_file(path, scope)
                    unconverted.pop(path, None)
        for root in wholes.difference(unconverted.values()) if self.edited and not self._only_show else ():
            self._record_python3(root)
        for path in cpp.files(paths):
            with self._trying(path):
                self._left += [
                    (f"{path}:{line}", f"{each.id} see `torchcompat explain {each.id}`")
                    for line, _, each in cpp.findings(path)
                ]
        if evidence:
            self._note_unplaced(evidence)
        dated = next((scope.written_for for _, scope in scopes if scope.written_for), None)
        if dated and self.edited and not self._only_show and not _dated(Path(paths[0])):
            self._lost_version = dated

    def note_files_passed_over(self) -> None:
        files = self._evidence.unasked() if self._evidence else []
        problem = "not edited, though a shim acted in it: it is outside the paths, or git ignores it"
        self._left += [(relative(file), problem) for file in files]

    def _plan_to_record(self, path: Path, written_for: Optional[str]) -> None:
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
                with self._trying(folder / "setup.cfg"):
                    path, old, new = with_entries(folder, entries)
                    self._write(path, old, new, root)
                    self.say(f"{relative(path)}: written-for = {entries['written-for']}, for later commands")

    def _record_python3(self, root: Path) -> None:
        """Code that is added to a converted project must get today's meaning from `run` too."""
        with self._trying(root / "setup.cfg"):
            path, old, new = with_entries(root, {"python": "3"})
            if new != old:
                self._write(path, old, new, root)
            self.say(f"{relative(path)}: {'now set ' * (new == old)}python = 3, since the code is converted")

    @contextlib.contextmanager
    def _trying(self, path: Path) -> Iterator[None]:
        """What goes wrong with one file does not stop the rest."""
        try:
            yield
        except Unreadable as error:
            self._left.append((f"{path}:{error.line}", f"unreadable {error.cause}"))
        except Unfixable as error:
            self._left.append((str(path), f"not edited: {error}"))
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise
            self._left.append((str(path), f"not edited: {error.strerror}"))

    def _fix_file(self, path: Path, scope: FileSettings) -> None:
        source = read(path, scope.is_python2)
        if source.is_translated and not scope.is_python2:
            raise Unfixable(f"it has Python 2's syntax; {_SAY_PYTHON_2}")
        effects = self._evidence.effects_in(path, scope.root, source.written) if self._evidence else []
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
        if new != source.written:
            self._write(path, source.written, new, scope.root)
            self._record_version(path, scope.root)
            self.edited.append(path)
            if new.count(b"torchcompat") > source.data.count(b"torchcompat"):
                self._imports_us = True
                self._scripting = self._scripting or job.neighbours.scripting
            counts = sorted(Counter(ids).items())
            self.say(f"{path}: " + ", ".join(name if times == 1 else f"{name} ({times})" for name, times in counts))
        for part in parts:
            self._note_remaining(path, scope, part)

    def _note_remaining(self, path: Path, scope: FileSettings, fixed: Fixed) -> None:
        place = fixed.source.place
        search = scope.search(fixed.source)
        self._ids.update(fixed.ids, search.kept)
        self._left += [(f"{path}:{fault.place}", f"unreadable {fault.cause}") for fault in fixed.source.faults]
        self._left += [(f"{path}:{place(left.line)}", f"{left.id} {left.reason}") for left in fixed.left]
        for line, name in sorted({(found.line, found.record.id) for found in search.findings()}):
            if name in scope.unsure:
                self.undecided.append(f"{path}:{place(line)}")
            elif name in scope.outgrown & PYTHON2:
                self._left.append((f"{path}:{place(line)}", f"{name} {_SAY_PYTHON_2}"))
            elif name in scope.outgrown:
                advice = f"give an earlier --written-for, or set `with = {name}`"
                self._left.append((f"{path}:{place(line)}", f"{name} is older than the project's torch; {advice}"))

    def _note_unplaced(self, evidence: RunReport) -> None:
        for name in sorted(evidence.without_line - self._ids):
            self._left.append((name, f'took effect at no line of the project; put Old("{name}") into the main script'))
        for name, place in evidence.flags.items():
            advice = f"which `fix` never writes; see `torchcompat explain {name}`"
            self._left.append((place or "the report", f"{name} the run needed --{name}, {advice}"))
        if not evidence.is_complete:
            self._left.append(("the report", "it lost some of the run's effects; make a new one with `run --report`"))

    def summarise(self) -> None:
        problems = list(_folded(self._left))
        if self.undecided:
            places = f"{count(len(self.undecided), 'place')}, first {self.undecided[0]}"
            problems.insert(0, f"Give --written-for VERSION: it decides on the silent changes at {places}")
        if problems:
            self.say("\n".join(["\nNeeds a manual fix:", *problems, ""]))
        verb = "Would edit" if self._only_show else "Edited"
        rest = f"; {count(len(problems), 'problem is', 'problems are')} left" if problems else ""
        self.say(f"{verb} {count(len(self.edited), 'file')}{rest}.")
        for folder in self._backups.folders.values():
            self.say(f"The originals that git cannot restore are in {relative(folder)}; copy them back to undo this.")
        if self._imports_us:
            self.say(f"The code now imports torchcompat; add to its requirements: {pinning.requirement()}")
        if self._scripting:
            self.say(f"{relative(self._scripting)} uses TorchScript, which can't compile a function with `old(...)`.")
        if self._lost_version:
            setting = f"`written-for = {self._lost_version}` under [torchcompat] in setup.cfg"
            self.say(f"Nothing in the project shows its version now; for later commands, put {setting}.")

    def _write(self, path: Path, old: Optional[bytes], new: bytes, root: Path) -> None:
        if _links_outside(path):
            raise Unfixable("it is reached by a link that leads out of the project")
        if not self._only_show:
            if old is not None:
                self._backups.keep(path, old, root)
            write_file(path, old, new)
            self.written.append(path)
            return
        name = os.fsencode(relative(path))
        ending = b"\t" if b" " in name else b""  # as git marks the end of such a name
        before = b"/dev/null" if old is None else b"a/" + name + ending
        sides = _patch_lines(old or b""), _patch_lines(new), before, b"b/" + name + ending
        for line in difflib.diff_bytes(difflib.unified_diff, *sides):
            sys.stdout.buffer.write(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n")
        sys.stdout.buffer.flush()

    def say(self, text: str) -> None:
        say(text, sys.stderr if self._only_show else sys.stdout)  # standard output is then the patch alone


def _dated(start: Path) -> Optional[str]:
    return settings.resolve(start, allow_ports=True).written_for


def _folded(left: List[Tuple[str, str]]) -> Iterator[str]:
    """Each problem once, with all its places."""
    places: Dict[str, List[str]] = {}
    for place, problem in left:
        places.setdefault(problem, []).append(place)
    for problem, (first, *others) in places.items():
        rows = (f"    also at {', '.join(others[start : start + 4])}" for start in range(0, len(others), 4))
        yield "\n".join([f"{first}: {problem}", *rows])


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
