"""`torchcompat verify`: whether a script gives here what it gave on the torch that it was written for."""

import argparse
import os
import shutil
import sys
from pathlib import Path
from typing import Callable, List, Optional

from torchcompat.cli import run, target, verdict
from torchcompat.cli.output import say
from torchcompat.cli.usage import Parser
from torchcompat.errors import UsageError
from torchcompat.runtime.plan import Plan
from torchcompat.runtime.planning import Options, _output_path, make_plan
from torchcompat.trace import plot, writer
from torchcompat.verify import building, processes, reference, session
from torchcompat.verify.contents import libraries_for
from torchcompat.verify.judging import Reason
from torchcompat.verify.runs import Runner, Side
from torchcompat.verify.stacks import stack_for
from torchcompat.verify.workspace import Workspace, remove

_SEED = 1
_INTERRUPTED = 130


def main(arguments: List[str]) -> int:
    parser = _parser()
    own, command = run._split(arguments, parser)
    options = parser.parse_args(own)
    if not command or command == ["-m"]:
        parser.error("name a script, or a module with -m")
    kind, words, start = target.find_for_any_python(command)
    if kind is not target.Kind.PYTHON:
        raise UsageError(f"verify takes a Python script or -m MODULE, and {command[0]} is neither")
    _check_outputs(options)
    try:
        with processes.interruptible():
            return _verify(start, words, options)
    except KeyboardInterrupt:
        say("torchcompat: interrupted, with no verdict", sys.stderr)
        return _INTERRUPTED


def _parser() -> Parser:
    parser = Parser(
        "torchcompat verify",
        usage="%(prog)s [options] (SCRIPT | -m MODULE) [ARGS...]",
        description="Run a script on the real torch that it was written for and on this one, and compare the runs.",
        epilog="Exits with 0 if they are the same, 1 if they differ or that is not shown, and 2 for a usage error.",
        parents=[run._parser()],
        add_help=False,
        conflict_handler="resolve",
    )
    add = parser.add_argument
    add("--cpu", action="store_true", help="changes nothing: both sides always run on the CPU")
    add("--quiet", action="store_true", help="print only the verdict")
    add("--seed", metavar="N", type=int, default=_SEED, help=f"the seed of both runs (default: {_SEED})")
    add("--trace", metavar="FILE", help="keep today's trace as FILE, and the reference's beside it")
    add(
        "--steps",
        metavar="N",
        type=int,
        help=f"compare N steps (default: up to {session.STEPS}), or N passes of inference",
    )
    add("--reference", metavar="PYTHON", help="an interpreter with the old torch (default: build one with uv)")
    add("--link", metavar="PATH", action="append", default=[], help="data in the project to link to, and not to copy")
    add("--plot", metavar="FILE", help="draw both runs' loss and rate; needs matplotlib")
    return parser


def _check_outputs(options: argparse.Namespace) -> None:
    """Refuse now what could only fail after minutes."""
    for path in _kept_traces(options.trace):
        writer.refuse_other_file(path)
    if _output_path("--plot", options.plot):
        plot.check(options.plot)


def _kept_traces(path: Optional[str]) -> List[str]:
    """The reference's and today's."""
    return [".reference".join(os.path.splitext(path)), path] if path else []


def _verify(start: Path, command: List[str], options: argparse.Namespace) -> int:
    def tell(text: str) -> None:
        if not options.quiet:
            say(f"torchcompat: {text}", sys.stderr)

    plan = make_plan(start, Options(**{name: getattr(options, name) for name in Options._fields})._replace(cpu=True))
    if plan.journal:
        remove(Path(plan.journal))  # each run gets its own
    workspace = Workspace(Path(plan.roots[0]), options.link)
    python = _old_python(start, plan, options.reference, tell)
    tell(f"each run gets a fresh copy of {workspace.root}; paths outside it, and those of --link, are written as usual")

    shims = frozenset(plan.shims)
    turned_off = " ".join(options.without).replace(",", " ").split()
    old, new = Side(python, reference.shims_for(plan.written_for, shims, turned_off)), Side(sys.executable, shims)
    with workspace.open():
        outcome = session.verify(Runner(workspace, plan, command, tell), old, new, options.steps)
        for line in verdict.describe(outcome, plan.written_for, shims):
            say(line)
        _keep(outcome, options)
    return 0 if outcome.finding.reason is Reason.SAME else 1


def _old_python(start: Path, plan: Plan, named: Optional[str], tell: Callable[[str], None]) -> str:
    if named:
        return reference.checked_interpreter(named)
    if not plan.written_for:
        raise UsageError("can't tell which torch to compare with; give --written-for VERSION or --reference PYTHON")
    return building.interpreter(stack_for(plan.written_for), libraries_for(start), tell)


def _keep(outcome: session.Outcome, options: argparse.Namespace) -> None:
    traces = [side.trace for side in (outcome.reference, outcome.today) if side and side.traces]
    for trace, path in zip(traces, _kept_traces(options.trace)):
        shutil.copyfile(trace.path, path)
    if options.report and outcome.today and outcome.today.report:
        Path(options.report).write_text(outcome.today.report, "utf-8")
    if options.plot and len(traces) == 2:
        traces[0].path, traces[1].path = "reference", "today"
        gap = outcome.finding.gap
        plot.draw(traces[0], traces[1], verdict.headline(outcome), gap.step if gap else None, options.plot)
