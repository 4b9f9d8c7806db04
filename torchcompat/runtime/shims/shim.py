"""A rule of the catalog as the runtime holds it."""

import functools
import sys
from importlib import import_module
from types import ModuleType
from typing import Any, Iterable, List, NamedTuple, Optional, Sequence, Type

from torchcompat import context, effects, versions
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Break
from torchcompat.catalog.rules import Rule, Setting
from torchcompat.errors import Refusal
from torchcompat.runtime.importing import when_imported
from torchcompat.runtime.shims import catching

_at_least = functools.lru_cache(maxsize=None)(versions.at_least)


def is_needed(record: Break) -> bool:
    """Whether the installed library has the new behaviour. Ask late: an imported library answers quickly."""
    return _at_least(record.library, record.since) and not (record.mended and _at_least(record.library, record.mended))


class Shim(NamedTuple):
    record: Break
    rule: Rule
    written_for: Optional[str] = None  # the version of the `Old` that holds it

    @property
    def parent(self) -> str:
        """The dotted name of the module or class that holds the target."""
        return self.rule.target.rpartition(".")[0]

    @property
    def name(self) -> str:
        return self.rule.target.rpartition(".")[2]

    def is_needed(self) -> bool:
        return is_needed(self.record)

    def implementation(self) -> Any:
        module, _, attribute = self.rule.use.partition(":")
        found: Any = functools.reduce(getattr, attribute.split(".") if attribute else (), import_module(module))
        return found(*self.rule.given) if self.rule.given else found


def install_settings(ids: Iterable[str]) -> None:
    def apply(shim: Shim, module: ModuleType) -> None:
        if shim.is_needed():
            shim.implementation()(module)

    for shim in select(ids, Setting):
        when_imported(shim.rule.target, functools.partial(apply, shim))


def select(ids: Iterable[str], *kinds: Type[Rule], written_for: Optional[str] = None) -> List[Shim]:
    """The shims of these records whose rules are of these kinds, the outermost first."""
    records = sorted((BREAKS[name] for name in set(ids)), key=lambda record: record.stacking_order)
    return [Shim(record, rule, written_for) for record in records for rule in record.rules if isinstance(rule, kinds)]


def stack(shims: Iterable[Shim], original: Any, errors: Sequence[type] = ()) -> Any:
    """`original` inside the wrappers that are needed, the first of which is the outermost.

    `errors` are what the code meets without them, where calling `original` would not show that.
    """
    needed = [shim for shim in shims if shim.is_needed()]
    shimmed = _stack(needed, original)

    @functools.lru_cache(maxsize=None)
    def without_doubtful(version: Optional[str]) -> Any:
        certain = [shim for shim in needed if not catching.is_doubtful(shim.record, version)]
        return shimmed if certain == needed else _stack(certain, original)

    if all(without_doubtful(version) is shimmed for version in context.current.versions.all()):
        return shimmed
    return catching.unless_caught(shimmed, without_doubtful, errors)


def _stack(shims: List[Shim], original: Any) -> Any:
    for shim in reversed(shims):
        original = functools.partial(shim.implementation(), original)
    for shim in shims:
        if shim.written_for and shim.record.reads_version:
            original = functools.partial(context.call_as_of, shim.written_for, original)
        if shim.record.can_refuse:  # outside all the wrappers, one of which may override the refusal
            original = functools.partial(_stop_if_refused, original)
    return original


def _stop_if_refused(function: Any, *args: Any, **kwargs: Any) -> Any:
    try:
        return function(*args, **kwargs)
    except Refusal as refusal:
        effects.refuse(refusal)


def find_class(dotted: str) -> Optional[type]:
    """The class of that name, if its module has been imported."""
    module, _, name = dotted.rpartition(".")
    found = getattr(sys.modules.get(module), "__dict__", {}).get(name)
    return found if isinstance(found, type) else None
