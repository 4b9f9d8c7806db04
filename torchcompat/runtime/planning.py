"""From a user's options to a plan, for `run` and `install` alike."""

import os
import sys
from pathlib import Path
from typing import FrozenSet, NamedTuple, Optional, Sequence

from torchcompat import bounds, old_libraries, settings
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.errors import UsageError
from torchcompat.findings import whole_models
from torchcompat.folders import relative
from torchcompat.runtime import journal
from torchcompat.runtime.plan import Plan
from torchcompat.source.code import Code
from torchcompat.source.project import find_named_root, python_files


class Options(NamedTuple):
    written_for: Optional[str] = None
    roots: Sequence[str] = ()
    with_: Sequence[str] = ()
    without: Sequence[str] = ()
    cpu: bool = False
    trust_pickles: bool = False
    report: Optional[str] = None
    quiet: bool = False
    seed: Optional[int] = None
    trace: Optional[str] = None
    steps: Optional[int] = None
    as_gpu: bool = False


def make_plan(start: Path, options: Options) -> Plan:
    """Check the options, and announce the run. `start` is the script, or the folder that stands for it."""
    if options.steps is not None and options.steps < 1:
        raise UsageError(f"--steps must be 1 or more, not {options.steps}")
    if options.seed is not None and not 0 <= options.seed < 2**32:
        raise UsageError(f"--seed must be from 0 to {2**32 - 1}, not {options.seed}")
    # An optional shim has a flag of its own name.
    optional = [name for name, record in BREAKS.items() if record.kind is Kind.OPTIONAL]
    flagged = [name for name in optional if getattr(options, name.replace("-", "_"), False)]
    found = settings.resolve(start, options.written_for, [*options.with_, *flagged], options.without)
    roots = [found.root, *found.roots, *(find_named_root(os.fspath(name)) for name in options.roots)]
    libraries = old_libraries.find(start, found.root, found.written_for, found.current)
    report, trace = _output_path("--report", options.report), _output_path("--trace", options.trace)
    if not options.quiet:
        print(f"torchcompat: {found.origin}{libraries.announcement}", file=sys.stderr)
        if found.undecided:
            _warn_of_silent_changes(roots, found.undecided)
        if not any(BREAKS[shim].runs_code for shim in found.shims):
            _warn_of_whole_model(start, found.root)
        for warning in (*libraries.warnings, *bounds.warnings(start, found.root, found.bounds)):
            print(f"torchcompat: {warning}", file=sys.stderr)
    return Plan(
        id=os.urandom(8).hex(),
        roots=[str(root) for root in roots],
        shims=sorted(found.shims.union(*(BREAKS[shim].implies for shim in found.shims))),
        written_for=found.written_for,
        journal=journal.create(),
        owner=os.getpid(),
        report=report,
        quiet=options.quiet,
        seed=options.seed,
        trace=trace,
        steps=options.steps,
        late_lines=found.late_lines,
        libraries=[library.name for library in libraries.old],
    )


def _output_path(flag: str, path: Optional[str]) -> Optional[str]:
    """Refuse now what could only fail after hours of training."""
    if path is None:
        return None
    full = os.path.abspath(path)
    if full.endswith((".py", ".ipynb", ".sh")):  # `--report main.py args` with the file's name forgotten
        raise UsageError(f"{flag} would overwrite the script {path}")
    if os.path.isdir(full) or not os.access(full if os.path.exists(full) else os.path.dirname(full), os.W_OK):
        raise UsageError(f"{flag}: cannot write to {path}")
    return full


def _warn_of_silent_changes(roots: Sequence[Path], undecided: FrozenSet[str]) -> None:
    files = list(python_files(roots))
    if not any(map(_imports_something, files)):  # then it can meet no library's change
        return
    from torchcompat.findings.exposure import exposure  # a quarter of a start

    exposed = exposure(files, undecided)
    if exposed:
        lines = [f"  {shim} ({relative(place)}): {BREAKS[shim].summary}" for shim, place in exposed.items()]
        heading = "torchcompat: these silent changes may alter the results; set --written-for VERSION to undo them"
        print(heading, *lines, sep="\n", file=sys.stderr)


def _imports_something(file: Path) -> bool:
    try:
        return b"import" in file.read_bytes()
    except OSError:
        return False


def _warn_of_whole_model(start: Path, root: Path) -> None:
    """Say now what may otherwise be refused after days of training."""
    found = whole_models.first_load(Code(start, None, root).files)
    if found:
        print(
            f"torchcompat: {relative(str(found[0]))}:{found[1]} loads a whole model. One that this run saves will "
            "load; any other needs --trust-pickles",
            file=sys.stderr,
        )
