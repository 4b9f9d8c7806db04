"""`torchcompat verify`: whether a script gives here what it gave on the torch that it was written for."""

import argparse
import contextlib
import os
import shutil
import sys
from pathlib import Path
from typing import Callable, FrozenSet, Iterator, List, Optional, Tuple

from torchcompat import scratch
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.cli import run, target, verdict
from torchcompat.cli.output import say
from torchcompat.cli.usage import Parser
from torchcompat.errors import UsageError
from torchcompat.runtime.launching.dispatch import Mode
from torchcompat.runtime.plan import Plan
from torchcompat.runtime.planning import Options, make_plan, output_path, settings_for
from torchcompat.settings import Settings
from torchcompat.trace import plot, writer
from torchcompat.verify import session
from torchcompat.verify.extensions import with_extensions
from torchcompat.verify.isolation import processes
from torchcompat.verify.isolation import workspace as workspaces
from torchcompat.verify.judging import Reason
from torchcompat.verify.runs import Runner, Side
from torchcompat.verify.stack import building, reference
from torchcompat.verify.stack.contents import Wanted, libraries_for
from torchcompat.verify.stack.releases import OLDEST, Stack, stack_for
from torchcompat.versions import release

SEED = 1
_INTERRUPTED = 130
_FOR_NOTEBOOKS = ("ipykernel>=6", "nbclient>=0.6")


def main(arguments: List[str]) -> int:
    parser = _parser()
    own, command = run.split(arguments, parser)
    options = parser.parse_args(own)
    if options.also and options.reference:
        parser.error("--also is for a stack that verify builds; install it in the one that --reference names")
    found = find_program(command, options, parser)
    _check_outputs(options)
    return until_interrupted(lambda: _verify(found, options))


def find_program(command: List[str], options: argparse.Namespace, parser: Parser) -> target.Program:
    if not command or command == ["-m"]:
        parser.error("name a script or a notebook, a module with -m, or a command after --")
    if options.steps and options.to_end:
        parser.error("give --steps or --to-end, not both")
    found = target.find_for_any_python(command)
    if found.mode is Mode.COMMAND and not os.path.exists(command[0]):
        return found._replace(words=command)  # each side finds its own `python`
    return found


def until_interrupted(work: Callable[[], int]) -> int:
    try:
        with processes.interruptible():
            return work()
    except KeyboardInterrupt:
        say("torchcompat: interrupted, with no verdict", sys.stderr)
        return _INTERRUPTED


@contextlib.contextmanager
def protected(
    root: Path, program: target.Program, unprotected: bool, tell: Callable[[str], None]
) -> Iterator[workspaces.Workspace]:
    """A workspace that keeps the runs from the user's files, or else has the user's consent."""
    with workspaces.opened(root, program.words) as workspace:
        if workspace.risk:
            _require_consent(workspace.risk, unprotected)
        tell(workspace.protection.value)
        yield workspace


def _parser() -> Parser:
    parser = Parser(
        "torchcompat verify",
        usage="%(prog)s [options] (SCRIPT | NOTEBOOK | -m MODULE | -- COMMAND) [ARGS...]",
        description="Run a script on the real torch that it was written for and on this one, and compare the runs.",
        epilog="Exits with 0 if they are the same, 1 if they differ or that is not shown, and 2 for a usage error.",
        parents=[run._parser()],
        add_help=False,
        conflict_handler="resolve",
    )
    add = parser.add_argument
    add("--cpu", action="store_true", help="changes nothing: both sides always run on the CPU")
    add("--quiet", action="store_true", help="print only the verdict")
    add("--seed", metavar="N", type=int, default=SEED, help=f"the seed of both runs (default: {SEED})")
    add("--trace", metavar="FILE", help="keep today's trace as FILE, and the reference's beside it")
    add(
        "--steps",
        metavar="N",
        type=int,
        help=f"compare N steps (default: up to {session.STEPS}), or N passes of inference",
    )
    add("--to-end", action="store_true", help="let the training run to its end")
    add("--all", action="store_true", help="list all that was not compared")
    add("--also", metavar="REQUIREMENT", action="append", default=[], help="one more library for the old stack")
    add("--unprotected", action="store_true", help="go on where this machine can't protect your files")
    add("--reference", metavar="PYTHON", help="an interpreter with the old torch (default: build one with uv)")
    add("--link", metavar="PATH", action="append", help="changes nothing: no data needs naming")
    add("--plot", metavar="FILE", help="draw both runs' loss and rate; needs matplotlib")
    return parser


def _check_outputs(options: argparse.Namespace) -> None:
    """Refuse now what could only fail after minutes."""
    for path in _kept_traces(options.trace):
        writer.refuse_other_file(path)
    if output_path("--plot", options.plot):
        plot.check(options.plot)


def _kept_traces(path: Optional[str]) -> List[str]:
    """The reference's and today's."""
    return [".reference".join(os.path.splitext(path)), path] if path else []


def _verify(found: target.Program, options: argparse.Namespace) -> int:
    def tell(text: str) -> None:
        if not options.quiet:
            say(f"torchcompat: {text}", sys.stderr)

    building.clear_leftovers()
    settings, plan, split = _plan(found.start, options)
    with protected(Path(plan.roots[0]), found, options.unprotected, tell) as workspace:
        libraries, stack, oldest = _contents(found, settings, options)
        shims = frozenset(plan.shims)
        turned_off = " ".join(options.without).replace(",", " ").split()
        runner = Runner(workspace, plan, [found.mode.value, *found.words], tell)
        on_extensions: List[str] = []

        def compare_with(python: str) -> session.Outcome:
            old_shims = reference.shims_for(plan.written_for, shims, turned_off, oldest)
            old, on_extensions[:] = with_extensions(Side(python, old_shims), runner, workspace.root)
            return session.verify(runner, old, Side(sys.executable, shims), options.steps, options.to_end)

        lacked = ""
        if stack:
            outcome, remarks = session.on_built_stack(stack, libraries, compare_with, tell)
        else:
            outcome, remarks = compare_with(reference.checked_interpreter(options.reference)), []
        while stack:  # a later line in old code, as when it was repaired, needs a later torch to stand in
            name, later = session.later_torch(outcome, stack.torch)
            if not later:
                break
            tell(f"torch {stack.torch} lacks `{name}`; trying {later} as the reference")
            lacked, oldest, stack = name, later, stack_for(later, _has_torchvision(libraries))
            outcome, remarks = session.on_built_stack(stack, libraries, compare_with, tell)
        circumstances = verdict.Circumstances(
            plan.written_for, oldest, shims, split, [*remarks, *on_extensions], options.all, workspace.root, lacked
        )
        for line in verdict.describe(outcome, circumstances):
            say(line)
        _keep(outcome, options)
    return 0 if outcome.judgement.reason is Reason.SAME else 1


def _plan(start: Path, options: argparse.Namespace) -> Tuple[Settings, Plan, FrozenSet[str]]:
    """For one version, and with the silent changes that fall within the range that the evidence leaves."""
    given = Options(**{name: getattr(options, name) for name in Options._fields})._replace(cpu=True)
    found = settings_for(start, given)
    span = found.span._replace(likely=None)
    split = frozenset(
        record.id
        for record in BREAKS.values()
        if record.kind is Kind.SILENT
        and not record.needs_gpu
        and span.overlaps(record.written_from, record.torch_since)
        and not span.lies_in(record.written_from, record.torch_since)
    )
    if found.written_for and not found.span.likely:
        origin = f"{found.origin}; both sides get {found.written_for}"
        found = settings_for(start, given._replace(written_for=found.written_for))._replace(origin=origin)
    plan = make_plan(start, given, found)
    if plan.journal:
        scratch.remove(plan.journal)  # each run gets its own
    return found, plan, split if span.oldest != span.newest else frozenset()


def _require_consent(risk: str, is_given: bool) -> None:
    if is_given:
        return
    if not (sys.stdin and sys.stdin.isatty()):
        raise UsageError(f"{risk}. To go on all the same, give --unprotected")
    say(f"torchcompat: {risk}. Go on? [y/N]", sys.stderr)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise UsageError("nothing was run")


def _contents(
    found: target.Program, settings: Settings, options: argparse.Namespace
) -> Tuple[List[Wanted], Optional[Stack], str]:
    """What to build, if anything, and the oldest torch that can be had."""
    if options.reference:
        return [], None, OLDEST
    if not settings.written_for:
        raise UsageError("can't tell which torch to compare with; give --written-for VERSION or --reference PYTHON")
    also = [*(_FOR_NOTEBOOKS if found.mode is Mode.NOTEBOOK else ()), *options.also]
    libraries = libraries_for(found.start, settings, also)
    has_torchvision = _has_torchvision(libraries)
    oldest = "{}.{}".format(*release(stack_for("0.1", has_torchvision).torch))
    return libraries, stack_for(settings.written_for, has_torchvision), oldest


def _has_torchvision(libraries: List[Wanted]) -> bool:
    return any(library.name == "torchvision" for library in libraries)


def _keep(outcome: session.Outcome, options: argparse.Namespace) -> None:
    traces = [side.trace for side in (outcome.reference, outcome.today) if side and side.traces]
    for trace, path in zip(traces, _kept_traces(options.trace)):
        shutil.copyfile(trace.path, path)
    if options.report and outcome.today and outcome.today.report:
        Path(options.report).write_text(outcome.today.report, "utf-8")
    if options.plot and len(traces) == 2:
        traces[0].path, traces[1].path = "reference", "today"
        gap = outcome.judgement.gap
        plot.draw(traces[0], traces[1], verdict.headline(outcome), gap.step if gap else None, options.plot)
