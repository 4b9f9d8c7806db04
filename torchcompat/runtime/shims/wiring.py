"""Installing a set of shims. `run` and `old` both do it through these two classes."""

import functools
from types import ModuleType, SimpleNamespace
from typing import Any, Iterable, Optional

from torchcompat import context
from torchcompat.catalog import rules
from torchcompat.runtime.importing import when_imported
from torchcompat.runtime.shims import attributes, dynamo, members, warning_places, wrapped
from torchcompat.runtime.shims.methods import ChangedMethods
from torchcompat.runtime.shims.missing import MissingNames
from torchcompat.runtime.shims.operators import ChangedSyntax
from torchcompat.runtime.shims.shim import install_settings, select
from torchcompat.runtime.shims.stand_ins import StandIns
from torchcompat.runtime.shims.swapping import ChangedNames
from torchcompat.source.project import Project


class ProcessShims:
    """The shims that go into the libraries themselves."""

    def __init__(self, ids: Iterable[str], project: Project) -> None:
        self._ids = list(ids)
        self._project = project
        self.missing = MissingNames(select(self._ids, rules.Missing, rules.MissingModule, rules.Replaced), project)

    def install(self) -> None:
        context.current.installed.update(self._ids)
        self.missing.install()
        StandIns(select(self._ids, rules.StandIn), self._project).install()
        attributes.install(select(self._ids, rules.MissingAttribute), self._project)
        members.install(select(self._ids, rules.PatchedMethod), self._project)
        install_settings(self._ids)
        warning_places.install()


class LocalShims:
    """The shims that act only where the project's code asks for them."""

    def __init__(self, ids: Iterable[str], project: Project, written_for: Optional[str] = None) -> None:
        shims_of = functools.partial(select, list(ids), written_for=written_for)
        self.names = ChangedNames(shims_of(rules.Replaced, rules.Wrapped), project)
        self.methods = ChangedMethods(shims_of(rules.RewrittenMethod), project)
        self.syntax = ChangedSyntax(shims_of(rules.Operator, rules.Syntax))

    def install(self) -> None:
        self.syntax.install()
        wrapped.pickle_bound_methods()
        when_imported("torch._dynamo", dynamo.on_import)
        when_imported("torch.jit._builtins", wrapped.show_to_torchscript)

    def holder(self, name: str, value: Any) -> Any:
        """What to look `name` up on, where `value` is most likely no module."""
        if not issubclass(type(value), ModuleType):
            return self.methods.receiver(name, value) if name in self.methods.names else value
        found = getattr(value, name, None)
        swapped = found if found is None else self.names.swap(name, found)
        return value if swapped is found else SimpleNamespace(**{name: swapped})

    def getattr(self, *arguments: Any) -> Any:
        """The builtin, with the old methods and functions."""
        name = arguments[1] if len(arguments) > 1 else None
        if type(name) is not str:
            return getattr(*arguments)
        holder = self.methods.receiver(name, arguments[0]) if name in self.methods.names else arguments[0]
        value = getattr(holder, *arguments[1:])
        return self.names.swap(name, value) if name in self.names.names else value
