"""`torchcompat diff`: whether two traces are of the same run, and if not, where and why they diverge."""

import math
from typing import Iterator, List

from torchcompat.cli.output import count, say
from torchcompat.cli.usage import Parser
from torchcompat.errors import UsageError
from torchcompat.trace.causes import likely_causes
from torchcompat.trace.comparison import Comparison, Verdict, compare
from torchcompat.trace.gaps import Gap, Part
from torchcompat.trace.locating import locate, place_of
from torchcompat.trace.reader import Trace, read

_RTOL = 1e-3


def main(arguments: List[str]) -> int:
    parser = Parser(
        "torchcompat diff",
        description="Compare two traces of `torchcompat run --trace`.",
        epilog="Exits with 0 if the runs agree, 1 if they diverge, and 2 if a file is no trace.",
    )
    parser.add_argument("a", metavar="A")
    parser.add_argument("b", metavar="B")
    parser.add_argument("--rtol", metavar="X", type=float, default=_RTOL, help=f"relative tolerance (default: {_RTOL})")
    parser.add_argument("--plot", metavar="FILE", help="draw both runs' loss and rate; needs matplotlib")
    options = parser.parse_args(arguments)
    if not 0 <= options.rtol < math.inf:
        raise UsageError(f"--rtol must be a number from 0 up, not {options.rtol}")

    a, b = read(options.a), read(options.b)
    comparison = compare(a, b, options.rtol)
    headline = _headline(a, b, comparison, options.rtol)
    for line in (_describe(a), _describe(b), "", headline, *_evidence(a, b, comparison), *_advice(a, b, comparison)):
        say(line)
    if options.plot:
        from torchcompat.trace.plot import draw

        draw(a, b, headline, comparison.gap.step if comparison.gap else None, options.plot)
    return 0 if comparison.verdict is Verdict.SAME else 1


def extent(trace: Trace) -> str:
    """Such as "3 steps and 6 forward passes"."""
    steps, passes = count(len(trace.steps), "step"), count(len(trace.passes), "forward pass", "forward passes")
    return steps if not trace.passes else f"{steps} and {passes}" if trace.steps else passes


def _describe(trace: Trace) -> str:
    facts = [extent(trace)]
    if "torch" in trace.versions:
        facts.append(f"on torch {trace.versions['torch']}")
    if trace.written_for:
        facts.append(f"written for {trace.written_for}")
    facts.append("no --seed" if trace.seed is None else f"seed {trace.seed}")
    return f"{trace.path}: {', '.join(facts)}"


def _headline(a: Trace, b: Trace, comparison: Comparison, rtol: float) -> str:
    verdict, gap = comparison.verdict, comparison.gap
    if gap:
        what = {
            Verdict.SPLIT: "The runs diverge {}, first in the {}.",
            Verdict.DRIFT: "The runs drift beyond the tolerance {}, first in the {}.",
            Verdict.NOT_FINITE: "The runs cannot agree {}: NaN or infinity in the {}.",
        }[verdict]
        return what.format(place_of(gap, a), gap.part.value)
    shorter = min(a, b, key=lambda trace: (len(trace.steps), len(trace.passes)))
    if verdict is Verdict.CRASHED:
        return "The runs are not shown to agree, since one that fails proves nothing."
    if verdict is Verdict.EMPTY:
        return f"Nothing to compare: {shorter.path} has no optimizer step{' or forward pass' * (shorter.format > 1)}."
    if verdict is Verdict.SHORTER:
        steps = len(shorter.steps)
        if len(a.steps) == len(b.steps):
            return f"The runs diverge in length: {shorter.path} is shorter, with {extent(shorter)}."
        return f"The runs diverge at step {steps + 1}: {shorter.path} is shorter, and ends after step {steps}."
    return f"The runs agree within {rtol:g} over {extent(shorter)}."


def _evidence(a: Trace, b: Trace, comparison: Comparison) -> Iterator[str]:
    verdict, gap, largest, beyond = comparison
    if gap:
        yield f"  {gap.detail}" + (f" (a relative difference of {gap.size:.1e})" if math.isfinite(gap.size) else "")
        yield from (f"  {line}" for line in locate(a, b, gap))
        pairs = ((name, a.versions.get(name), b.versions.get(name)) for name in a.imported)
        changed = [f"{name} {one} against {other}" for name, one, other in pairs if other and one != other]
        if changed:
            yield f"  The libraries differ: {', '.join(changed)}."
    if largest:
        lead = "  The" if verdict is Verdict.SAME else "  Until then the"
        where = f"{largest.size:.1e}, in the {largest.part.value} {place_of(largest, a)}"
        yield f"{lead} largest difference was {where}." if largest.size else f"{lead} numbers were identical."
    if verdict is Verdict.SPLIT:
        later = f" It passes the tolerance {place_of(beyond, a)}." if gap and beyond and beyond.step > gap.step else ""
        yield f"  This is too sudden for rounding.{later}"
    elif verdict is Verdict.DRIFT:
        yield "  Rounding can grow like this, and so can a small fault. `torchcompat verify` measures which it is."
    for trace in (a, b):
        if trace.ending == "crashed":
            yield f"  {trace.path} crashed after {extent(trace)}: {trace.error}"
        elif trace.ending == "killed":
            yield f"  {trace.path} breaks off after {extent(trace)}: the run was killed, or has not ended yet."
        if trace.unrecorded:
            yield f"  {trace.path} could not record {', '.join(trace.unrecorded)}."
    if verdict is Verdict.SAME and min(a.format, b.format) == 1:
        yield "  A trace of format 1 has no outputs, buffers or ending, so those were not compared."


def _advice(a: Trace, b: Trace, comparison: Comparison) -> Iterator[str]:
    verdict, gap = comparison.verdict, comparison.gap
    if verdict is Verdict.SHORTER:  # a run that ends early by itself has miscounted its epochs, as schedulers do for it
        gap = Gap(min(len(a.steps), len(b.steps)) + 1, Part.RATE, math.inf, "")
    if gap is None:
        return
    if verdict is Verdict.SPLIT and a.seed != b.seed:
        yield "\nThe seeds differ. Give both runs the same --seed."
        return
    causes = likely_causes(a, b, gap)
    if causes:
        title = "Likely cause" if verdict is Verdict.SPLIT else "Possible cause"
        yield f"\n{title}{'s' if len(causes) > 1 else ''}:"
    elif verdict is Verdict.SPLIT:
        yield "\nNo change in the catalog explains it. Check that code, arguments and data are the same."
    for cause in causes:
        yield f"  {cause.record.id}: {cause.record.summary}"
        yield f"    Only {cause.old.path} has the old behaviour. Try to {cause.remedy}."
    if verdict is Verdict.SPLIT and a.seed is None and (gap.step == 1 or gap.part is Part.DATA):
        yield "\nNeither run had --seed, so they may differ by chance."
