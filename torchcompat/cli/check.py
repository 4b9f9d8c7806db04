"""`torchcompat check`: list the breaks in a project without running it."""

import json
import shlex
from pathlib import Path
from typing import Any, Dict, Iterator, List, NamedTuple, Optional, Tuple

from torchcompat import __version__
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.cli.output import count, say
from torchcompat.cli.usage import Parser
from torchcompat.findings import cpp
from torchcompat.findings.finding import VISIBLE_FLAGS, Finding
from torchcompat.findings.search import search_file
from torchcompat.old_libraries import Installed
from torchcompat.scope import FileSettings, files_in_scope, origins
from torchcompat.source.project import python_files
from torchcompat.source.reading import Place, Source, Unreadable, parts, read

_REPEATS_SHOWN = 4


class _Row(NamedTuple):
    """A finding that no longer holds on to its file's tree."""

    path: str
    line: int
    column: int
    id: str
    message: str
    silent: bool
    run: bool  # with no flag but those that `check` was given
    fix: bool
    obstacle: str
    cell: Optional[int] = None
    flag: str = ""  # what `run` needs here, or may need

    @property
    def place(self) -> str:
        return f"{self.path}:{Place(self.cell, self.line)}"


class _Results:
    def __init__(self) -> None:
        self.rows: List[_Row] = []
        self.unreadable: List[Dict[str, Any]] = []
        self.unseen: List[Dict[str, Any]] = []
        self.scopes: List[FileSettings] = []
        self.libraries: Dict[Installed, FileSettings] = {}
        self.files = 0
        self.needs_version = False

    def add_python(self, path: Path, scope: FileSettings) -> None:
        self.files += 1
        self.scopes.append(scope)
        self.libraries.update(dict.fromkeys(scope.libraries, scope))
        try:
            for source in parts(read(path, scope.is_python2)):
                self._add_source(str(path), source, scope)
        except Unreadable as error:
            self._add_fault(str(path), error)

    def add_libraries(self) -> None:
        """The first place of each silent change. Most of a library is unused, so its crashes would only be noise."""
        for library, scope in self.libraries.items():
            left = {name for name in scope.ids - scope.unsure if BREAKS[name].kind is Kind.SILENT}
            for path in python_files(library.paths):
                search = search_file(path, left) if b"torch" in path.read_bytes() else None
                for finding in search.findings() if search else ():
                    if search and finding.record.id in left and not finding.obstacle:
                        left.remove(finding.record.id)
                        self.rows.append(_row(str(path), search.source, finding, scope)._replace(fix=True))

    def add_cpp(self, path: Path) -> None:
        self.files += 1
        try:
            for line, column, record in cpp.findings(path):
                self.rows.append(_Row(str(path), line, column, record.id, record.summary, False, True, False, ""))
        except OSError as error:
            self._add_fault(str(path), Unreadable(1, error.strerror or str(error)))

    def _add_fault(self, path: str, fault: Unreadable) -> None:
        self.unreadable.append({"path": path, **fault.place._asdict(), "cause": fault.cause})

    def _add_source(self, path: str, source: Source, scope: FileSettings) -> None:
        for fault in source.faults:
            self._add_fault(path, fault)
        search = scope.search(source)
        lines, doubted = set(), set()
        for finding in search.findings():
            name, node = finding.record.id, finding.site.node
            # Several changes to one name are alternatives until the version is known: the oldest stands for them.
            if (
                name not in VISIBLE_FLAGS
                and (finding.line, name) not in lines
                and not (name in scope.unsure and node in doubted)
            ):
                lines.add((finding.line, name))
                if name in scope.unsure:
                    doubted.add(node)
                    self.needs_version = True
                self.rows.append(_row(path, source, finding, scope))
        for finding in search.unseen():
            place = source.place(finding.line)._asdict()
            self.unseen.append({"path": path, **place, "id": finding.record.id, "name": finding.name})


def main(arguments: List[str]) -> int:
    parser = Parser("torchcompat check", description="List the breaks in a project without running it.")
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files and folders (default: this folder)")
    parser.add_argument("--written-for", metavar="VERSION", help="the torch that the code was written for")
    parser.add_argument("--all", action="store_true", help="list each repeat, and the calls that only a run can clear")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    options = parser.parse_intermixed_args(arguments)

    found = _Results()
    for path, scope in files_in_scope(options.paths or ["."], options.written_for):
        if path.suffix.lower() not in cpp.SUFFIXES:
            found.add_python(path, scope)
    for path in cpp.files(options.paths or ["."]):
        found.add_cpp(path)
    found.add_libraries()
    rows = sorted(found.rows, key=lambda row: not row.silent)

    if options.format == "json":
        head = {"format": 1, "torchcompat": __version__, "files": found.files, "needs_version": found.needs_version}
        lists = {"findings": [row._asdict() for row in rows], "unreadable": found.unreadable, "unseen": found.unseen}
        print(json.dumps({**head, **lists}, indent=2))
    else:
        say("\n".join(_listing(found, options.written_for, options.all)))
        say(_total(rows, found.files, len(found.unreadable)))
        say(_caveat(found.unseen, options.all))
        say(f"Next: {_next_command(rows, options.paths, 'VERSION' if found.needs_version else options.written_for)}")
    return 1 if rows or found.unreadable else 0


def _row(path: str, source: Source, finding: Finding, scope: FileSettings) -> _Row:
    record = finding.record
    flag, is_needed = finding.flag, False
    if record.id in scope.unsure:
        flag, is_needed = "written-for VERSION", True
    elif record.id in scope.outgrown:
        flag, is_needed = f"with {record.switch}", True
    elif flag in scope.ids:
        flag, is_needed = "", False
    cell, line = source.place(finding.line)
    place = path, line, finding.column + len(source.margin(finding.line))
    remedies = not (finding.obstacle or is_needed), finding.has_an_edit and record.id in scope.ids, finding.obstacle
    flag = f"--{flag}" if flag and not finding.obstacle else ""
    runs_on = bool(record.warnings or not record.errors)
    is_silent = record.kind is Kind.SILENT or (record.kind is Kind.EXPLAINED and runs_on)
    return _Row(*place, record.id, record.summary, is_silent, *remedies, cell, flag)


def _place(entry: Dict[str, Any]) -> str:
    return f"{entry['path']}:{Place(entry['cell'], entry['line'])}"


def _listing(found: _Results, written_for: Optional[str], show_all: bool) -> Iterator[str]:
    yield from (f"torchcompat: {origin}" for origin in origins(found.scopes))
    condition = ", if the code is older than the change" if found.needs_version else ""
    for silent, title in ((True, f"Silent changes (another result and no error{condition}):"), (False, "Crashes:")):
        groups: Dict[Tuple[str, str, int], List[_Row]] = {}
        for number, row in enumerate(found.rows):
            if row.silent is silent:
                groups.setdefault((row.id, _remedy(row, written_for), number if show_all else 0), []).append(row)
        if groups:
            yield f"\n{title}"
        for (name, remedy, _), (first, *repeats) in groups.items():
            since = f" ({BREAKS[name].library} {BREAKS[name].since})" if silent and found.needs_version else ""
            yield f"{first.place}:{first.column}: {name} {first.message}{since} [{remedy}]"
            if repeats:
                more = f" and {len(repeats) - _REPEATS_SHOWN} more" if repeats[_REPEATS_SHOWN:] else ""
                yield f"    also at {', '.join(row.place for row in repeats[:_REPEATS_SHOWN])}{more}"
    if found.unreadable:
        yield "\nNot read:"
    yield from (f"{_place(entry)}:1: unreadable {entry['cause']}" for entry in found.unreadable)
    yield ""


def _remedy(row: _Row, written_for: Optional[str]) -> str:
    if row.obstacle:
        return f"fix can; {row.obstacle}" if row.fix else f"manual fix: {row.obstacle}"
    if not row.run:
        run = f"run needs {row.flag}"
    elif row.flag:
        run = f"run may need {row.flag}"
    else:
        run = f"run --written-for {written_for} handles it" if row.silent and written_for else "run handles it"
    return f"{run}, fix can" if row.fix else run


def _total(rows: List[_Row], files: int, unreadable: int) -> str:
    silent = sum(row.silent for row in rows)
    kinds = f" ({count(silent, 'silent change')}, {count(len(rows) - silent, 'crash', 'crashes')})" if rows else ""
    skipped = f"; {unreadable} could not be read" if unreadable else ""
    return f"{count(len(rows), 'finding') if rows else 'No findings'}{kinds} in {count(files, 'file')}{skipped}."


def _caveat(unseen: List[Dict[str, Any]], show_all: bool) -> str:
    """`unseen` are the calls that the source neither shows to be broken nor clears."""
    calls: Dict[str, List[str]] = {}
    for entry in unseen:
        calls.setdefault(f"{entry['name']} at {_place(entry)}", []).append(entry["id"])
    caveat = "The source shows only some breaks"
    if not calls:
        return f"{caveat}; a run shows the rest."
    caveat += f"; {count(len(calls), 'more call')} may have one"
    if not show_all:
        return f"{caveat} (see --all)."
    return "\n  ".join([f"{caveat}:", *(f"{call}: {', '.join(ids)}" for call, ids in calls.items())])


def _next_command(rows: List[_Row], paths: List[str], written_for: Optional[str]) -> str:
    version = ["--written-for", written_for] if written_for else []
    if any(row.fix for row in rows):
        words = ["fix", *paths, *version, "--run", "SCRIPT"]
    elif not all(row.obstacle for row in rows):
        words = [
            "run",
            *version,
            *" ".join(sorted({row.flag for row in rows if not (row.run or row.silent)})).split(),
            "SCRIPT",
        ]
    else:
        words = ["explain", rows[0].id] if rows else ["run", *version, "SCRIPT"]
    return " ".join(map(shlex.quote, ["torchcompat", *words]))
