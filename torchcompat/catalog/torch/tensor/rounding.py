"""Which way `round` takes a half."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.torch._shorthand import calls, methods

RECORDS = (
    Break(
        id="round-half",
        kind=Kind.SILENT,
        since="0.4",
        summary="`round` takes a half to the even number, where it took it away from zero",
        explanation="0.5 and 2.5 gave 1 and 3, and now give 0 and 2. Scaled coordinates often end in a half.",
        before="y = x.round()",
        after="y = x.sign() * (x.abs() + 0.5).floor()",
        rules=(
            *calls("round", ":round_away", _conditions.only_in_a_run),
            *methods("round_", ":round_away", _conditions.only_in_a_run),
        ),
    ),
)
