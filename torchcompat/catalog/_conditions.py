"""The conditions that records of several files share."""

import ast
import enum
from typing import TYPE_CHECKING, Callable

from torchcompat.catalog.rules import When

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_CASTS = ("float", "long", "double", "int")


class Answer(enum.Enum):
    """What a condition may return besides true and false."""

    # The source neither shows the break nor rules it out. `check` and `fix` list the place as unseen, not as a finding.
    MAYBE = enum.auto()

    def __bool__(self) -> bool:
        return False


MAYBE = Answer.MAYBE


def only_in_a_run(site: "Site") -> bool:
    """For a break that depends on values which no source shows."""
    return False


def needing(*identifiers: str) -> Callable[[When], When]:
    """Marks a condition that is asked of every call or assignment: `check` skips it in a file with none of these."""

    def mark(condition: When) -> When:
        vars(condition)["identifiers"] = identifiers
        return condition

    return mark


def is_called(site: "Site") -> bool:
    return site.call is not None


def is_called_bare(site: "Site") -> bool:
    return site.call is not None and not (site.call.args or site.call.keywords)


def on_a_tensor(site: "Site") -> bool:
    return site.receiver.tensor


def passing(*keywords: str) -> When:
    return lambda site: site.passes(*keywords)


def lacking(keyword: str, position: int) -> When:
    return lambda site: site.lacks(keyword, position)


def where_applied(condition: When) -> When:
    """For a layer's class: whether `condition` holds at a call of an instance."""
    return lambda site: any(map(condition, site.calls_of_instance()))


def needs_gradients(site: "Site") -> bool:
    return (bool(site.name) or site.receiver.tensor) and site.file_has("backward", "forward", "grad")


def is_ragged(site: "Site", position: int = 0) -> bool:
    rows = getattr(site.inference.definition(site.argument("object", position)), "elts", [])
    lengths = {len(row.elts) for row in rows if isinstance(row, (ast.List, ast.Tuple))}
    return len(lengths) > 1 and not site.passes("dtype") and site.argument("dtype", position + 1) is None


def saves_ragged(site: "Site") -> bool:
    """Photographs are seldom all of one size."""
    rows = site.inference.definition(site.argument("arr", 1))
    return is_ragged(site, 1) or (isinstance(rows, ast.ListComp) and site.mentions(rows.elt, "imread"))


def takes_a_float(site: "Site") -> bool:
    return bool(site.name) and any(site.inference.of(argument).floating for argument in site.operand_nodes)


def is_used(site: "Site") -> bool:
    return True
