"""How `check` and `fix` end: with what the source could not show them."""

from typing import Dict, Iterable, Iterator, List, Tuple

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.cli.output import count

VALUES = "values that come from files, from arguments or from other modules"

_MOST = 8
_ORDER = (Kind.LOUD, Kind.OPTIONAL, Kind.SILENT, Kind.EXPLAINED)


def describe(places: Iterable[Tuple[str, str, str]], rest: str, show_all: bool = False) -> Iterator[str]:
    """`rest` is what could not be seen at all. Each of `places` is an id, a name that may have it, and where."""
    ids: Dict[str, Dict[str, None]] = {}
    uses: Dict[str, Dict[str, None]] = {}
    # What reads a file comes first, since it is the likeliest to stop a run.
    for name, used, place in sorted(
        places, key=lambda each: ("load" not in each[1], _ORDER.index(BREAKS[each[0]].kind))
    ):
        ids.setdefault(used, {})[name] = None
        uses.setdefault(used, {})[place] = None
    shown: List[str] = list(ids)[: None if show_all else _MOST]
    yield f"Could not see {rest}{'; so these may still break:' if ids else '.'}"
    for used in shown:
        first, *others = uses[used]
        more = f" and {len(others)} more" if others else ""
        yield f"  {used} at {first}{more}: {', '.join(ids[used])}"
    if len(ids) > len(shown):
        yield f"  and {count(len(ids) - len(shown), 'more name')}, which `torchcompat check --all` lists"
