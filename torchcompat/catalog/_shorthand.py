"""Shorthand for the records and rules that any library may need."""

import re
from typing import Callable, Optional, Tuple, Type

from torchcompat.catalog._conditions import only_in_a_run
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingModule, Rename, Rule, When, Wrapped

# The error of code that takes a tuple for the list that it was.
NO_LIST = r"'tuple' object has no attribute '(append|extend|insert|pop|reverse|sort)'"


def wrapped(module: str, names: str, use: str, *, when: Optional[When] = None) -> Tuple[Rule, ...]:
    return tuple(Wrapped(f"{module}.{name}", use, when=when) for name in names.split())


def moved(break_id: str, since: str, *moves: Tuple[str, str], link: str = "") -> Break:
    """A whole record for plain moves and renames, each an (old, new) pair. The first is the example.

    A name is "module:name", as in ``("scipy.misc:comb", "scipy.special:comb")``; without a colon, a whole module moved.
    """
    old, new = moves[0]
    others = f", and {len(moves) - 1} more moved too" if moves[1:] else ""
    return Break(
        id=break_id,
        kind=Kind.LOUD,
        since=since,
        summary=f"`{_dotted(old)}` is now `{_dotted(new)}`{others}",
        explanation="Only the names changed: {}.".format("; ".join(f"{_dotted(a)} is {_dotted(b)}" for a, b in moves)),
        before=_import_of(old, old),
        after=_import_of(new, old),
        rules=tuple(_move(*pair) for pair in moves),
        errors=tuple(dict.fromkeys(_error_for(old) for old, _ in moves)),
        link=link,
    )


def named(break_id: str, since: str, summary: str, before: str, *rules: Callable[[str], Rule]) -> Break:
    """A whole record for a changed result that no shim gives back, and that `run` names when it is met.

    Each of `rules` makes a rule from the words for the summary.
    """
    made = tuple(rule(f"{summary} ({break_id})") for rule in rules)
    for each in made:
        vars(each)["when"] = only_in_a_run  # `check` would report it for code of any age
    return Break(
        id=break_id,
        kind=Kind.EXPLAINED,
        since=since,
        summary=summary,
        explanation="No shim gives the old result. `torchcompat verify` shows whether it matters to a project.",
        before=before,
        after=f"# Only a release before {since} gives it.",
        rules=made,
        is_only_named=True,
    )


def naming(
    target: str, keyword: str = "", position: int = 0, value: Optional[str] = None, kind: Type[Rule] = Wrapped
) -> Callable[[str], Rule]:
    """For `named`: any call of `target`, or one where an argument is true, or is `value`."""
    return lambda text: kind(target, "torchcompat.legacy._naming:naming", given=(text, keyword, position, value))


def _dotted(name: str) -> str:
    return name.replace(":", ".")


def _move(old: str, new: str) -> Rule:
    return Missing(_dotted(old), new, edit=Rename(_dotted(new))) if ":" in old else MissingModule(old, new)


def _import_of(name: str, alias: str) -> str:
    parent, _, last = _dotted(name).rpartition(".")
    alias = _dotted(alias).rpartition(".")[2]
    return f"from {parent} " * bool(parent) + f"import {last}" + f" as {alias}" * (alias != last)


def _error_for(old: str) -> str:
    parent, _, name = map(re.escape, _dotted(old).rpartition("."))
    gone = rf"cannot import name '{name}' from '{parent}'|module '{parent}' has no attribute '{name}'"
    return gone if ":" in old else rf"No module named '{re.escape(old)}'|{gone}"
