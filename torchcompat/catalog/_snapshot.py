"""The records as plain data in the user's cache, which loads several times as fast as their modules import.

A snapshot is used only while every file that went into it has the same bytes. It leaves out the rules' `when` and
`edit`, which a run seldom needs.
"""

import os
from typing import Any, Dict, Iterator, Optional, Tuple

from torchcompat.cache import Cache, sources_in
from torchcompat.catalog import rules
from torchcompat.catalog.record import Break, Kind

_CATALOG = os.path.dirname(os.path.abspath(__file__))
_KIND, _RULES = Break._fields.index("kind"), Break._fields.index("rules")


class Snapshot:
    def __init__(self) -> None:
        self._cache = Cache("catalog")
        self._source = sources_in(*folders())
        self._is_stored = False

    def load(self) -> Optional[Tuple[Break, ...]]:
        stored = self._cache.load(_CATALOG, self._source)
        self._is_stored = stored is not None
        return tuple(map(_record, stored)) if stored else None

    def store(self, records: Tuple[Break, ...]) -> None:
        if not self._is_stored:
            self._cache.store(_CATALOG, self._source, list(map(_plain_record, records)))


def folders() -> Iterator[str]:
    """Those of the catalog, and of the modules that it imports."""
    package = os.path.dirname(_CATALOG)
    yield from (package, os.path.join(package, "source"))
    for folder, inner, _ in os.walk(_CATALOG):
        inner[:] = sorted(set(inner) - {"__pycache__"})
        yield folder


def _plain_record(record: Break) -> Any:
    fields = list(record)
    fields[_KIND], fields[_RULES] = record.kind.value, list(map(_plain_rule, record.rules))
    return fields


def _plain_rule(rule: rules.Rule) -> Tuple[str, Dict[str, Any]]:
    fields = {name: value for name, value in vars(rule).items() if value is None or name not in ("when", "edit")}
    return type(rule).__name__, fields


def _record(fields: Any) -> Break:
    fields[_KIND], fields[_RULES] = Kind(fields[_KIND]), tuple(map(_rule, fields[_RULES]))
    return Break._make(fields)


def _rule(stored: Tuple[str, Dict[str, Any]]) -> rules.Rule:
    rule: rules.Rule = object.__new__(getattr(rules, stored[0]))
    rule.__dict__ = stored[1]
    return rule
