"""Source that no longer parses."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Syntax

RECORDS = (
    Break(
        id="async-keyword",
        kind=Kind.LOUD,
        since="3.7",
        summary="async= is a syntax error",
        explanation="async became a keyword of the language, and torch renamed its argument to non_blocking.",
        before="target = target.cuda(async=True)",
        after="target = target.cuda(non_blocking=True)",
        rules=(Syntax("async="),),
        measured=False,
        errors=(r"\basync\s*=[\s\S]{0,400}SyntaxError",),
    ),
    Break(
        id="python2-syntax",
        kind=Kind.EXPLAINED,
        since="3.0",
        summary="Python 2 source does not parse",
        explanation=(
            "Commit your work, and then convert it with `python -m pip install fissix` and `python -m fissix --write "
            "--nobackups .`, which is Python's own 2to3. Then read it: `/` between integers, strings and iterators "
            "changed their meaning along with the syntax."
        ),
        before='print "epoch", epoch',
        after='print("epoch", epoch)',
        errors=(
            r"Missing parentheses in call to '(print|exec)'",
            r"multiple exception types must be parenthesized",
            r"inconsistent use of tabs and spaces",
        ),
        measured=False,
    ),
)
