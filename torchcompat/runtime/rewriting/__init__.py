"""From a project's syntax tree to one that consults the shims."""

from typing import FrozenSet, NamedTuple

SET_ORDER = "set order"  # among the forms, it turns on `sets`


class Targets(NamedTuple):
    """What the shims of a run are about."""

    names: FrozenSet[str]
    methods: FrozenSet[str]
    forms: FrozenSet[str]
