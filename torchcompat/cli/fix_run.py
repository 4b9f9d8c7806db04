"""`torchcompat fix --run`: run a script under the shims, edit, run it under plain Python, and compare."""

import argparse
import os
import sys
from pathlib import Path
from typing import Iterator, List

from torchcompat import scratch
from torchcompat.cli import verdict, verify
from torchcompat.cli.diff import extent
from torchcompat.cli.editing import Editing
from torchcompat.cli.output import say
from torchcompat.cli.target import Program
from torchcompat.cli.usage import Parser
from torchcompat.fixing.evidence import RunReport
from torchcompat.folders import relative
from torchcompat.runtime.planning import Options, make_plan, settings_for
from torchcompat.scope import require_paths
from torchcompat.trace.locating import GENERATORS, locate, place_of
from torchcompat.verify.fixed import Trial
from torchcompat.verify.isolation.copying import is_within
from torchcompat.verify.judging import Judgement, Reason
from torchcompat.verify.runs import Run, Runner

_AGREES, _DOES_NOT, _AGREES_IN_PART = 0, 1, 3
_NOT_SHOWN = (Reason.EMPTY, Reason.NOT_FINITE, Reason.MAGNIFIED, Reason.UNREPEATABLE)
_LONGEST_LINE = 200


def main(command: List[str], options: argparse.Namespace, parser: Parser) -> int:
    program = verify.find_program(command, options, parser)
    require_paths(options.paths)
    return verify.until_interrupted(lambda: _fix(program, options))


def _fix(program: Program, options: argparse.Namespace) -> int:
    flags = {name: getattr(options, name) for name in ("written_for", "steps", "cpu", "as_gpu", "trust_pickles")}
    given = Options(quiet=True, seed=verify.SEED, **flags)
    found = settings_for(program.start, given)
    plan = make_plan(program.start, given, found)
    if plan.journal:
        scratch.remove(plan.journal)  # each run gets its own
    _tell(found.origin)
    with verify.protected(found.root, program, options.unprotected, _tell) as workspace:
        runner = Runner(workspace, plan, [program.mode.value, *program.words], _tell)
        trial = Trial(runner, frozenset(plan.shims), options.steps, options.to_end)
        original = trial.original
        if original.failure or not original.report:
            failure = original.failure or "did not exit when it was stopped"
            lines = [f"Nothing was edited: under the shims the script {failure}", *verdict.last_words(original)]
            say("\n  ".join([*lines, *verdict.advice(original)]), sys.stderr if options.diff else sys.stdout)
            return _DOES_NOT
        report = workspace.scratch / "report.json"
        report.write_text(original.report, "utf-8")
        evidence = RunReport(str(report))
        for flag in trial.gpu_flags:  # the verdict names them
            evidence.flags.pop(flag, None)
        if not options.diff:
            trial.repeat()
        editing = Editing(evidence, options.diff, is_announced=True)
        editing.edit(options.paths or [_folder_to_edit(program, found.root, evidence)], options.written_for)
        editing.note_files_passed_over()
        editing.summarise()
        if options.diff:
            editing.say("Not tested: with --diff the fixed code is not run.")
            return 0 if editing.is_complete else 1
        sys.stdout.flush()
        workspace.take_in_edits()
        fixed, judgement = trial.judge(editing.written)
        say("\n".join(["", *_verdict(trial, fixed, judgement, editing)]))
    if judgement.reason is not Reason.SAME:
        return _DOES_NOT
    return _AGREES if editing.is_complete and not trial.gpu_flags else _AGREES_IN_PART


def _tell(text: str) -> None:
    say(f"torchcompat: {text}", sys.stderr)


def _folder_to_edit(program: Program, root: Path, evidence: RunReport) -> str:
    """The smallest one in the project that holds the working folder, the script and the files where a shim acted."""
    start = Path(os.path.realpath(program.start))
    folders = [Path.cwd(), start if start.is_dir() else start.parent, *(file.parent for file in evidence.unasked())]
    return relative(os.path.commonpath([folder for folder in folders if is_within(folder, root)]))


def _verdict(trial: Trial, fixed: Run, judgement: Judgement, editing: Editing) -> Iterator[str]:
    original, reason = trial.original, judgement.reason
    python = f"with --{trial.gpu_flags[0]} and no other shim" if trial.gpu_flags else "under plain Python"
    if reason is Reason.SAME:
        span = "; ".join(extent(trace) for trace in original.traces.values() if trace.steps or trace.passes)
        over = f", over {span}" * bool(span) + ", but the run was cut short" * bool(original.stop)
        yield f"The same: the fixed code {python} agrees with the original under the shims{over}."
        yield from verdict.compared(judgement, original)
        yield "Not compared:"
        yield "  code that this run did not reach; give other scripts and options a `fix --run` of their own"
        yield from (f"  {_of_these_runs(line)}" for line in verdict.not_compared(judgement, original, fixed))
        if trial.gpu_flags:
            yield "Under plain Python the code needs a GPU, for which that flag stood in."
        if not editing.is_complete:
            yield "Next: make the manual fixes above, which this comparison does not cover."
        return
    problem, *details = _difference(original, fixed, judgement)
    yield f"Not shown: {problem}" if reason in _NOT_SHOWN else f"Different: {python} the fixed code {problem}"
    yield from (f"  {line[:_LONGEST_LINE]}" for line in details)
    if reason in _NOT_SHOWN:
        return
    if editing.is_complete:
        yield "Next: start the script with `torchcompat run`, which still gives it the shims that the edits miss."
    else:
        yield "Next: make the manual fixes above, and run this command again."


def _difference(original: Run, fixed: Run, judgement: Judgement) -> Iterator[str]:
    """The end of the headline, and then the evidence."""
    reason, gap = judgement.reason, judgement.gap
    a, b = (run.traces.get(judgement.file) for run in (original, fixed))
    if reason is Reason.FAILED:
        yield str(fixed.failure)
        yield from verdict.last_words(fixed)
        yield from verdict.advice(fixed)[:-1]  # its next step is a flag, which plain Python lacks
    elif reason is Reason.EMPTY:
        yield "the script called no module, printed nothing and wrote nothing, so there is nothing to compare."
    elif gap and a and b:
        where = f"{place_of(gap, a)}, first in the {gap.part.value}"
        if reason is Reason.NOT_FINITE:
            yield f"there is NaN or infinity {where}."
        elif reason in _NOT_SHOWN:
            yield f"the original does not repeat itself {where}."
            yield "It draws on something that no seed fixes, such as the clock or a race between workers."
        else:
            yield from (f"diverges {where}.", f"Original against fixed: {gap.detail}", *locate(a, b, gap))
    elif judgement.results and judgement.results.difference:
        file, ours, theirs = judgement.results.difference
        yield f"writes another {file}." if file else "prints another result."
        yield from (f"Original: {ours}", f"Fixed:    {theirs}") if theirs else [_of_these_runs(ours)]
    elif judgement.generators:
        yield f"draws differently from {GENERATORS[judgement.generators[0]]}."
    else:
        yield "runs for another length."
        for name, run in (("Original:", original), ("Fixed:   ", fixed)):
            yield f"{name} {'; '.join(map(extent, run.traces.values()))}"


def _of_these_runs(remark: str) -> str:
    """A remark of the comparison, which names its sides as `verify` does."""
    return remark.replace("the reference", "the original").replace("only today ", "only the fixed code ")
