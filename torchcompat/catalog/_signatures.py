"""Shorthand for functions, methods and constructors whose parameters or defaults changed.

A target is "module:name", where the name may be "Class.method" or "Class.__init__", and several may follow the colon.
"""

import re
from typing import TYPE_CHECKING, Any, Dict, Iterator, Mapping, Optional, Sequence, Tuple

from torchcompat.catalog.rules import PatchedMethod, Rule, When, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_HOME = "torchcompat.legacy._signatures"
_REDUCTIONS = ("all", "any", "max", "mean", "median", "min", "split", "rsplit", "std", "sum", "var")


def old_signatures(break_id: str, rows: Mapping[str, str]) -> Tuple[Rule, ...]:
    """Rules for targets that lost parameters. A row gives the old parameters: "y * sr old=new gone=".

    First come those that were positional, without `self`; after the star are those that now need their keyword. Then
    "old=new" is a keyword that was renamed, and "gone=" one that has no effect on the result and is dropped.
    """
    rules = []
    for targets, row in rows.items():
        kept, names, keywords = _parsed(row)
        for target, skipped in _each(targets):
            given = (break_id, kept + skipped, names, keywords)
            rules.append(_rule(target, "signature", given, _passes_more(kept if names else None, keywords)))
    return tuple(rules)


def signature_errors(rows: Mapping[str, str]) -> Tuple[str, ...]:
    """The errors that the old calls now raise."""
    parsed = {targets: _parsed(row) for targets, row in rows.items()}
    names = {
        target.split(".__init__")[0].rpartition(".")[2] for key in rows if parsed[key][1] for target, _ in _each(key)
    }
    keywords = {re.escape(old) for _, _, renamed in parsed.values() for old in renamed}
    too_many = rf"\b({'|'.join(sorted(names))})(\.__init__)?\(\) takes [\w ]+ positional argument"
    unexpected = rf"unexpected keyword argument '({'|'.join(sorted(keywords))})'"
    return (too_many,) * bool(names) + (unexpected,) * bool(keywords)


def old_default(break_id: str, targets: str, keyword: str, position: Optional[int], value: Any) -> Tuple[Rule, ...]:
    """Rules for a default that changed. `position` is the parameter's old place, without `self`."""
    return tuple(
        _rule(
            target,
            "default",
            (break_id, keyword, None if position is None else position + skipped, value),
            lambda site: site.lacks(keyword, position),
        )
        for target, skipped in _each(targets)
    )


def _parsed(row: str) -> Tuple[int, Sequence[str], Dict[str, str]]:
    before, _, after = " ".join(word for word in row.split() if "=" not in word).partition("*")
    return len(before.split()), after.split(), dict(re.findall(r"(\w+)=(\w*)", row))


def _each(targets: str) -> Iterator[Tuple[str, int]]:
    """Each target, with 1 if it is a method that takes `self`, and else 0."""
    module, _, names = targets.partition(":")
    return ((f"{module}.{name}", int("." in name)) for name in names.split())


def _passes_more(kept: Optional[int], keywords: Mapping[str, str]) -> When:
    return lambda site: site.passes(*keywords) or (kept is not None and site.argument("", kept) is not None)


def _rule(target: str, maker: str, given: Tuple[Any, ...], when: When) -> Rule:
    library, *_, owner, name = f"{target.partition('.')[0]}.{target}".split(".")
    use = f"{_HOME}:{maker}"
    if not owner[0].isupper():
        return Wrapped(target, use, when=when, given=given)
    if name == "__init__":
        return PatchedMethod(target, use, when=when, given=given)

    def on_its_class(site: "Site") -> object:
        is_other = site.receiver.tensor or site.receiver.array
        # Tensors and arrays have `sum` and the like too, so those count only on what the library visibly made.
        is_doubtful = name in _REDUCTIONS and not site.receiver.made_by.startswith(f"{library}.")
        return site.file_imports(library) and not (is_other or is_doubtful) and when(site)

    return PatchedMethod(target, use, direct=True, when=on_its_class, given=given)
