"""The runs of `fix --run`: the original code under the shims, and the fixed code without them, on this torch."""

import itertools
import sys
from pathlib import Path
from typing import FrozenSet, Iterable, List, Optional, Tuple

from torchcompat.catalog import BREAKS
from torchcompat.trace.gaps import Gap, Gaps
from torchcompat.trace.reader import Trace
from torchcompat.verify import session
from torchcompat.verify.judging import Judgement, Reason, judge, judge_repetition
from torchcompat.verify.runs import Run, Runner, Side

_GPU_FLAGS = ("as-gpu", "cpu")
# `verify` must allow for releases that sum in different orders. One torch that repeats itself needs no such room.
_LEAST_GAP = 1e-6


class Trial:
    """Making one runs the original. Call `repeat` before the edits, and `judge` after them."""

    def __init__(self, runner: Runner, shims: FrozenSet[str], steps: Optional[int], to_end: bool) -> None:
        self._runner, self._shims = runner, shims
        probe, most_seconds = session.first_limits(steps, to_end)
        self.original = runner.run("the original under the shims", Side(sys.executable, shims), probe, most_seconds)
        for flag in reversed(_GPU_FLAGS):  # no run sees a GPU, even where there is one
            if self.original.advice[-1:] == [f"Next: add --{flag}"]:
                self._shims |= {flag, *BREAKS[flag].implies}
                label = f"it again with --{flag}, since it needs a GPU"
                self.original = runner.run(label, Side(sys.executable, self._shims), probe, most_seconds)
        self._probe, self._most_seconds = session.later_limits(self.original, probe)

    @property
    def gpu_flags(self) -> List[str]:
        """Those that both sides get, the widest first."""
        return [flag for flag in _GPU_FLAGS if flag in self._shims]

    def repeat(self) -> None:
        label, probe = "the original again, to see what varies by itself", self._probe._replace(varies=True)
        self._repetition = self._runner.run(label, Side(sys.executable, self._shims), probe, self._most_seconds)

    def judge(self, edited: Iterable[Path]) -> Tuple[Run, Judgement]:
        side = Side(sys.executable, frozenset(self.gpu_flags), is_plain=True)
        fixed = self._runner.run("the fixed code", side, self._probe, self._most_seconds)
        names = {path.name for path in edited}
        runs = (_without_copies(run, names) for run in (self.original, fixed, self._repetition))
        return fixed, _judge(*runs)


def _without_copies(run: Run, names: Iterable[str]) -> Run:
    """Many scripts keep a copy of their source beside their results."""
    return run._replace(files={real: stored for real, stored in run.files.items() if real.name not in names})


def _judge(original: Run, fixed: Run, repetition: Run) -> Judgement:
    if not fixed.traces:
        return Judgement(Reason.FAILED)
    judgement = judge(original, fixed, [repetition])
    if judgement.reason is Reason.FAILED:
        return judgement
    judgement = judge_repetition(original, repetition, judgement)
    if judgement.reason is not Reason.SAME:
        return judgement
    for file, trace in original.traces.items():
        gap = _first_gap(trace, fixed.traces[file], _LEAST_GAP)
        if gap and file in repetition.traces and not _first_gap(trace, repetition.traces[file], 0):
            return Judgement(Reason.GAP, file, gap)
    has_results = judgement.results and (judgement.results.last or judgement.results.files)
    has_worked = any(trace.steps or trace.passes for trace in original.traces.values())
    return judgement if has_results or has_worked else Judgement(Reason.EMPTY)


def _first_gap(a: Trace, b: Trace, least: float) -> Optional[Gap]:
    return next((gap for gap in itertools.chain.from_iterable(Gaps(a, b)) if gap.size > least), None)
