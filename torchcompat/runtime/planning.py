"""From a user's options to a plan, for `run` and `install` alike."""

import os
from pathlib import Path
from typing import NamedTuple, Optional, Sequence

from torchcompat import old_libraries, settings
from torchcompat.catalog import BREAKS, store_snapshot
from torchcompat.catalog.record import Kind
from torchcompat.errors import UsageError
from torchcompat.runtime import announcing, journal
from torchcompat.runtime.plan import Plan
from torchcompat.source.project import find_named_root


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


def settings_for(start: Path, options: Options) -> settings.Settings:
    """`start` is the script, or the folder that stands for it."""
    # An optional shim has a flag of its own name.
    optional = [name for name, record in BREAKS.items() if record.kind is Kind.OPTIONAL]
    flagged = [name for name in optional if getattr(options, name.replace("-", "_"), False)]
    return settings.resolve(start, options.written_for, [*options.with_, *flagged], options.without)


def make_plan(start: Path, options: Options, found: Optional[settings.Settings] = None) -> Plan:
    """Check the options, and announce the run. `found` is for a caller that has dated the project already."""
    if options.steps is not None and options.steps < 1:
        raise UsageError(f"--steps must be 1 or more, not {options.steps}")
    if options.seed is not None and not 0 <= options.seed < 2**32:
        raise UsageError(f"--seed must be from 0 to {2**32 - 1}, not {options.seed}")
    found = found or settings_for(start, options)
    roots = [found.root, *found.roots, *(find_named_root(os.fspath(name)) for name in options.roots)]
    libraries = old_libraries.find(start, found.root, found.written_for, found.current)
    report, trace = output_path("--report", options.report), output_path("--trace", options.trace)
    if not options.quiet:
        announcing.announce(start, found, libraries, roots[1:])
    store_snapshot()
    return Plan(
        id=os.urandom(8).hex(),
        roots=[str(root) for root in roots],
        shims=sorted(found.shims.union(found.named, *(BREAKS[shim].implies for shim in found.shims))),
        written_for=found.written_for,
        journal=journal.create(),
        owner=os.getpid(),
        report=report,
        quiet=options.quiet,
        seed=options.seed,
        trace=trace,
        steps=options.steps,
        late_lines=found.late_lines,
        oldest=found.span.likely or found.span.oldest,
        libraries=[library.name for library in libraries.old],
    )


def output_path(flag: str, path: Optional[str]) -> Optional[str]:
    """Refuse now what could only fail after hours of training."""
    if path is None:
        return None
    full = os.path.abspath(path)
    if full.endswith((".py", ".ipynb", ".sh")):  # `--report main.py args` with the file's name forgotten
        raise UsageError(f"{flag} would overwrite the script {path}")
    if os.path.isdir(full) or not os.access(full if os.path.exists(full) else os.path.dirname(full), os.W_OK):
        raise UsageError(f"{flag}: cannot write to {path}")
    return full
