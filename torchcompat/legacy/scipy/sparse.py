"""Where scipy's sparse matrices keep their entries."""

from typing import Any

from torchcompat import effects


def watch_own_dict(sparse: Any) -> None:
    """Nothing can see `dict.update` at work, so a matrix looks for such entries whenever it needs its own."""
    sparse.dok_matrix._dict = property(_entries, _set_entries)
    sparse.dok_matrix._update = dict.update


def _entries(matrix: Any) -> Any:
    entries = vars(matrix).setdefault("_dict", {})  # one that an old scipy pickled has none
    if dict.__len__(matrix):
        effects.note("scipy-dok-entries")
        entries.update(dict.items(matrix))
        dict.clear(matrix)
    return entries


def _set_entries(matrix: Any, entries: Any) -> None:
    vars(matrix)["_dict"] = entries
