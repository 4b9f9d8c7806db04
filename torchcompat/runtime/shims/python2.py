"""What the code of a Python 2 file calls, under `run` and after `fix` alike."""

import builtins
import functools
import sys
from importlib.machinery import PathFinder
from typing import Any, Dict, Iterable, Optional, Sequence

from torchcompat import effects
from torchcompat.catalog import PYTHON2
from torchcompat.catalog.record import Kind
from torchcompat.catalog.rules import Translated
from torchcompat.runtime import HELPERS, PYTHON2_GLOBAL
from torchcompat.runtime.shims.operators import AugmentedHolder
from torchcompat.runtime.shims.shim import Shim, select


class Python2:
    """It has the implementation of each `Translated` rule, under that function's name."""

    def __init__(self, ids: Iterable[str], namespace: Dict[str, Any]) -> None:
        self._python2_ids = PYTHON2.intersection(ids)
        if self._python2_ids:
            namespace[PYTHON2_GLOBAL] = self
            _patch_import()

    def __getattr__(self, name: str) -> Any:
        shim = _shims().get(name)
        if shim is None:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        if shim.rule.target == f"builtins.{name}":
            namespace = sys._getframe(1).f_globals
            # A star import may hide the builtin. That of numpy did not yet.
            if name in namespace and getattr(namespace[name], "__module__", None) != "numpy":
                return namespace[name]
            if shim.record.kind is Kind.LOUD:
                effects.note(shim.record.id)
        return _implementation(name)

    def div(self, left: Any, right: Any) -> Any:
        """What the operator `/` gave in Python 2."""
        return self._operate("floordiv" if _implementation("div")(left, right) else "truediv", left, right)

    def idiv(self, left: Any, right: Any) -> Any:
        """What the operator `/=` gave in Python 2."""
        return self._operate("ifloordiv" if _implementation("div")(left, right) else "itruediv", left, right)

    def dividing_in(self, holder: Any) -> Any:
        """Stands for `holder` in ``holder[f()] /= b``, which must call `f` once."""
        return AugmentedHolder(holder, lambda left, right: functools.partial(self.idiv, left, right))

    def _operate(self, name: str, left: Any, right: Any) -> Any:
        """With the shims of tensors and arrays."""
        return getattr(vars(builtins)[HELPERS], name)(left, right)()


@functools.lru_cache(maxsize=None)
def _shims() -> Dict[str, Shim]:
    return {shim.rule.use.rpartition(":")[2]: shim for shim in select(PYTHON2, Translated) if shim.rule.use}


@functools.lru_cache(maxsize=None)
def _implementation(name: str) -> Any:
    return _shims()[name].implementation()


@functools.lru_cache(maxsize=None)
def _patch_import() -> None:
    """Old modules enter no `sys.modules`, where a library would take them for a sign of Python 2."""
    plain = builtins.__import__

    @functools.wraps(plain)
    def __import__(
        name: str, globals: Any = None, locals: Any = None, fromlist: Optional[Sequence[str]] = (), level: int = 0
    ) -> Any:
        file = globals.get(PYTHON2_GLOBAL) if type(globals) is dict and level == 0 else None
        if file is None:
            return plain(name, globals, locals, fromlist, level)
        if "python2-imports" in file._python2_ids and _has_sibling(globals.get("__package__"), name):
            effects.note("python2-imports")
            level = 1
        try:
            return plain(name, globals, locals, fromlist, level)
        except ModuleNotFoundError as error:
            is_gone = error.name == name and "python2-names" in file._python2_ids
            module = _implementation("import_module")(name) if is_gone else None
            if module is None:
                raise
        effects.note("python2-names")
        return module

    vars(builtins)["__import__"] = __import__


def _has_sibling(package: Optional[str], name: str) -> bool:
    """A folder without an `__init__.py` was no package."""
    folders = getattr(sys.modules.get(package or ""), "__path__", None)
    spec = folders and PathFinder.find_spec(name.partition(".")[0], list(folders))
    return bool(spec and spec.has_location)
