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
        errors=(r"\basync\s*=[\s\S]{0,400}SyntaxError",),
    ),
)
