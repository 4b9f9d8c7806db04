"""`torchcompat check`: list the breaks in a project without running it."""

import json
import shlex
from pathlib import Path
from typing import Any, Dict, Iterator, List, NamedTuple, Optional

from torchcompat import __version__
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.cli.output import count, say
from torchcompat.cli.usage import Parser
from torchcompat.findings.search import Search
from torchcompat.scope import Scope, files_in_scope
from torchcompat.source.reading import Place, Source, Unreadable, parts, read


class _Row(NamedTuple):
    """A finding that no longer holds on to its file's tree."""

    path: str
    line: int
    column: int
    id: str
    message: str
    silent: bool
    run: bool
    fix: bool
    obstacle: str
    cell: Optional[int]


def main(arguments: List[str]) -> int:
    parser = Parser("torchcompat check", description="List the breaks in a project without running it.")
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files and folders (default: this folder)")
    parser.add_argument("--written-for", metavar="VERSION", help="the torch that the code was written for")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    options = parser.parse_intermixed_args(arguments)

    rows: List[_Row] = []
    unreadable: List[Dict[str, Any]] = []
    origins: Dict[str, None] = {}
    files, needs_version = 0, False
    for path, scope in files_in_scope(options.paths or ["."], options.written_for):
        files += 1
        origins[scope.origin] = None
        try:
            sources = list(parts(read(path)))
            faults = [fault for source in sources for fault in source.faults]
        except Unreadable as error:
            sources, faults = [], [error]
        unreadable += [{"path": str(path), **fault.place._asdict(), "cause": fault.cause} for fault in faults]
        found = [row for source in sources for row in _rows(path, source, scope)]
        rows += found
        needs_version |= any(row.id in scope.unsure for row in found)
    rows.sort(key=lambda row: not row.silent)

    if options.format == "json":
        head = {"format": 1, "torchcompat": __version__, "files": files, "needs_version": needs_version}
        print(json.dumps({**head, "findings": [row._asdict() for row in rows], "unreadable": unreadable}, indent=2))
    else:
        _print(list(origins), rows, unreadable, needs_version)
        say(_total(rows, files, len(unreadable)))
        if rows:
            say(f"Next: {_next_command(rows, options.paths, 'VERSION' if needs_version else options.written_for)}")
    return 1 if rows or unreadable else 0


def _rows(path: Path, source: Source, scope: Scope) -> Iterator[_Row]:
    lines, doubted = set(), set()
    for finding in Search(source, scope.ids).findings():
        record = finding.record
        # Several changes to one name are alternatives until the version is known: the oldest stands for them.
        if (finding.line, record.id) in lines or (record.id in scope.unsure and finding.site.node in doubted):
            continue
        lines.add((finding.line, record.id))
        if record.id in scope.unsure:
            doubted.add(finding.site.node)
        cell, line = source.place(finding.line)
        place = str(path), line, finding.column + len(source.margin(finding.line))
        remedies = finding.run_handles, finding.fix_can, finding.obstacle
        yield _Row(*place, record.id, record.summary, record.kind is Kind.SILENT, *remedies, cell)


def _print(origins: List[str], rows: List[_Row], unreadable: List[Dict[str, Any]], needs_version: bool) -> None:
    for origin in origins:
        say(f"torchcompat: {origin}")
    condition = ", if the code is older than the change" if needs_version else ""
    for silent, title in ((True, f"Silent changes (another result and no error{condition}):"), (False, "Crashes:")):
        group = [row for row in rows if row.silent is silent]
        if group:
            say(f"\n{title}")
        for row in group:
            since = f" ({BREAKS[row.id].library} {BREAKS[row.id].since})" if silent and needs_version else ""
            say(f"{row.path}:{Place(row.cell, row.line)}:{row.column}: {row.id} {row.message}{since} [{_remedy(row)}]")
    if unreadable:
        say("\nNot read:")
    for entry in unreadable:
        say("{path}:{}:1: unreadable {cause}".format(Place(entry["cell"], entry["line"]), **entry))
    say("")


def _remedy(row: _Row) -> str:
    if row.fix:
        return "run handles it, fix can" if row.run else f"fix can; {row.obstacle}"
    return "run handles it" if row.run else f"a person must: {row.obstacle}"


def _total(rows: List[_Row], files: int, unreadable: int) -> str:
    silent = sum(row.silent for row in rows)
    kinds = f" ({count(silent, 'silent change')}, {count(len(rows) - silent, 'crash', 'crashes')})" if rows else ""
    skipped = f"; {unreadable} could not be read" if unreadable else ""
    return f"{count(len(rows), 'finding') if rows else 'No findings'}{kinds} in {count(files, 'file')}{skipped}."


def _next_command(rows: List[_Row], paths: List[str], written_for: Optional[str]) -> str:
    version = ["--written-for", written_for] if written_for else []
    if any(row.fix for row in rows):
        words = ["fix", *paths, *version, "--diff"]
    elif any(row.run for row in rows):
        words = ["run", *version, "SCRIPT"]
    else:
        words = ["explain", rows[0].id]
    return " ".join(map(shlex.quote, ["torchcompat", *words]))
