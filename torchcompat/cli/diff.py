"""`torchcompat diff`: whether two traces are of the same run, and if not, where and why they part."""

import math
from typing import Iterator, List, Optional, Tuple

from torchcompat.cli.output import count, say
from torchcompat.cli.usage import Parser
from torchcompat.errors import UsageError
from torchcompat.trace.causes import likely_causes
from torchcompat.trace.comparison import Comparison, Part, Verdict, compare
from torchcompat.trace.reader import Trace, read

_RTOL = 1e-3


def main(arguments: List[str]) -> int:
    parser = Parser(
        "torchcompat diff",
        description="Compare two traces of `torchcompat run --trace`.",
        epilog="Exits with 0 if the runs agree, 1 if they part, and 2 if a file is no trace.",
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
    headline, step = _headline(a, b, comparison, options.rtol)
    for line in (_describe(a), _describe(b), "", headline, *_evidence(comparison), *_advice(a, b, comparison, step)):
        say(line)
    if options.plot:
        from torchcompat.trace.plot import draw

        draw(a, b, headline, step, options.plot)
    return 0 if comparison.verdict is Verdict.SAME else 1


def _describe(trace: Trace) -> str:
    facts = [count(len(trace.steps), "step")]
    if "torch" in trace.versions:
        facts.append(f"on torch {trace.versions['torch']}")
    if trace.written_for:
        facts.append(f"written for {trace.written_for}")
    facts.append("no --seed" if trace.seed is None else f"seed {trace.seed}")
    return f"{trace.path}: {', '.join(facts)}"


def _headline(a: Trace, b: Trace, comparison: Comparison, rtol: float) -> Tuple[str, Optional[int]]:
    """The verdict in words, and the step at which the runs part."""
    verdict, gap = comparison.verdict, comparison.gap
    shorter = min(a, b, key=lambda trace: len(trace.steps))
    steps = len(shorter.steps)
    if gap:
        what = {
            Verdict.SPLIT: "The runs part at step {}, first in the {}.",
            Verdict.DRIFT: "The runs drift beyond the tolerance at step {}, first in the {}.",
            Verdict.NOT_FINITE: "The runs cannot agree from step {}: NaN or infinity in the {}.",
        }[verdict]
        return what.format(gap.step, gap.part.value), gap.step
    if verdict is Verdict.EMPTY:
        return f"Nothing to compare: {shorter.path} has no optimizer step.", None
    if verdict is Verdict.SHORTER:
        return f"The runs part at step {steps + 1}: {shorter.path} is shorter, and ends after step {steps}.", steps + 1
    return f"The runs agree within {rtol:g} over {count(steps, 'step')}.", None


def _evidence(comparison: Comparison) -> Iterator[str]:
    verdict, gap, largest, beyond = comparison
    if gap:
        yield f"  {gap.detail}" + (f" (a relative difference of {gap.size:.1e})" if math.isfinite(gap.size) else "")
    if largest:
        lead = "  The" if verdict is Verdict.SAME else "  Until then the"
        where = f"{largest.size:.1e}, in the {largest.part.value} at step {largest.step}"
        yield f"{lead} largest difference was {where}." if largest.size else f"{lead} numbers were identical."
    if verdict is Verdict.SPLIT:
        later = f" It passes the tolerance at step {beyond.step}." if gap and beyond and beyond.step > gap.step else ""
        yield f"  This is a real split, too sudden for rounding.{later}"
    elif verdict is Verdict.DRIFT:
        yield "  Rounding errors grow like this, so it is probably no fault. Compare fewer --steps, or raise --rtol."


def _advice(a: Trace, b: Trace, comparison: Comparison, step: Optional[int]) -> Iterator[str]:
    verdict, gap = comparison.verdict, comparison.gap
    if step is None:
        return
    if verdict is Verdict.SPLIT and a.seed != b.seed:
        yield "\nThe seeds differ. Give both runs the same --seed."
        return
    # A run that ends early by itself has miscounted its epochs, which schedulers do for it.
    causes = likely_causes(a, b, gap.part if gap else Part.RATE, step)
    if causes:
        title = "Likely cause" if verdict is Verdict.SPLIT else "Possible cause"
        yield f"\n{title}{'s' if len(causes) > 1 else ''}:"
    elif verdict is Verdict.SPLIT:
        yield "\nNo change in the catalog explains it. Check that code, arguments and data are the same."
    for cause in causes:
        yield f"  {cause.record.id}: {cause.record.summary}"
        yield f"    Only {cause.old.path} has the old behaviour. Try to {cause.remedy}."
    if verdict is Verdict.SPLIT and a.seed is None and gap and (gap.step == 1 or gap.part is Part.DATA):
        yield "\nNeither run had --seed, so they may differ by chance."
