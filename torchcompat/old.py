"""Old behaviour under plain `python`, for the code that `torchcompat fix` writes.

A file names the behaviours that it keeps, and marks the places that need them::

    from torchcompat.old import Old

    old = Old("zero-grad", "grid-corners", "integer-division")

    old(optimizer).zero_grad()
    warped = old(F).grid_sample(image, grid)
    rows = old.truediv(indices, width)

Each gives the same result on every torch. Importing this module imports no torch and changes nothing.
"""

import operator
import os
import sys
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any, Callable, Optional, Sequence

from torchcompat import context, versions
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.runtime import stopping
from torchcompat.runtime.shims import members
from torchcompat.runtime.shims.python2 import Python2
from torchcompat.runtime.shims.wiring import LocalShims, ProcessShims
from torchcompat.runtime.shims.wrapped import unwrapped
from torchcompat.source.forms import FUNCTION_NAMES
from torchcompat.source.project import Project, find_root

__all__ = ["Old"]


def _operator(sign: str) -> Callable[..., Any]:
    def operate(self: "Old", *operands: Any) -> Any:
        if sign not in self._shims.syntax.forms:
            return getattr(operator, FUNCTION_NAMES[sign])(*operands)
        return self._shims.syntax.operation(sign)(*operands)()

    operate.__doc__ = f"What the operator `{sign}` gave."
    return operate


class Old(Python2):
    """The old behaviour of the breaks with these ids; `torchcompat explain` lists them.

    Names that are gone come back for the whole process, and changed constructors and `forward` methods behave as they
    did when the project calls them. All else changes only where the object is used.

    `written_for` is the torch of the code's time, for the few shims that ask, such as "version-tests". It holds for
    this object, and for the returned names that its file calls.

    `libraries`, such as ``["timm==0.3.2"]``, get all the shims for that torch when they are imported afterwards.
    """

    def __init__(self, *ids: str, written_for: Optional[str] = None, libraries: Sequence[str] = ()) -> None:
        for name in ids:
            if name not in BREAKS:
                raise ValueError(f"there is no shim {name!r}; a later torchcompat may have it")
            if BREAKS[name].kind is Kind.EXPLAINED:
                raise ValueError(f"{name} cannot be emulated; see `torchcompat explain {name}`")
        run, namespace = context.current, sys._getframe(1).f_globals
        file = namespace.get("__file__") or ""
        if written_for is not None:
            versions.release(written_for)  # fails here, and not in a shim, if it is no version
        if written_for is not None or not (run.plan or run.versions.knows(file)):
            run.versions.set(file, written_for)
        if not _fixed.contains(file or os.curdir):
            _fixed.add(str(find_root(Path(file))))
        if libraries and run.is_plain:
            from torchcompat.runtime import library_shims  # slow to import

            library_shims.install(libraries, file, written_for, _fixed)
        new = set(ids) - run.installed
        ProcessShims(new, _fixed).install()
        if not run.plan and any(BREAKS[name].can_refuse or BREAKS[name].can_stop_later for name in new):
            stopping.install(os.getpid())
        members.rebind(namespace)
        super().__init__(ids, namespace)
        # `run` does not look inside this object, so its shims are applied here, once, along with the file's own.
        self._shims = LocalShims({*ids, *(run.plan.shims if run.plan else ())}, _fixed, written_for)
        self._shims.install()

    def __call__(self, value: Any) -> Any:
        """A function, class or string as it was; for any other object, a view whose attributes are as they were."""
        value = unwrapped(value)
        is_changed_class = isinstance(value, type) and value.__name__ in self._shims.names.names
        if not (is_changed_class or isinstance(value, (FunctionType, BuiltinFunctionType, str))):
            return _View(self, value)
        return self._swapped(value)

    def syntax(self, form: str, value: Any, *details: Any) -> Any:
        """What the construct `form`, such as "for" or "data[0]", is to work on in place of `value`."""
        return self._shims.syntax.operand(form, value, *details) if form in self._shims.syntax.forms else value

    add, iadd = _operator("+"), _operator("+=")
    sub, isub = _operator("-"), _operator("-=")
    mul, imul = _operator("*"), _operator("*=")
    truediv, itruediv = _operator("/"), _operator("/=")
    floordiv, ifloordiv = _operator("//"), _operator("//=")
    mod, imod = _operator("%"), _operator("%=")
    pow, ipow = _operator("**"), _operator("**=")
    and_, iand = _operator("&"), _operator("&=")
    or_, ior = _operator("|"), _operator("|=")
    xor, ixor = _operator("^"), _operator("^=")
    invert, neg = _operator("~"), _operator("neg")
    lt, le, gt, ge, eq, ne = map(_operator, ("<", "<=", ">", ">=", "==", "!="))

    def _operate(self, name: str, left: Any, right: Any) -> Any:
        return getattr(self, name)(left, right)

    def _swapped(self, value: Any) -> Any:
        swaps = (self._shims.names.swap(name, value) for name in self._shims.names.names)
        return next((swapped for swapped in swaps if swapped is not value), value)

    def _attribute(self, holder: Any, name: str) -> Any:
        if name == "__dict__" and isinstance(holder, ModuleType):
            changed = self._shims.names.names & set(vars(holder))
            return {**vars(holder), **{key: self._attribute(holder, key) for key in changed}}
        return self._shims.getattr(holder, name)


class _View:
    __slots__ = ("parts",)

    def __init__(self, old: Old, holder: Any) -> None:
        self.parts = old, holder

    def __getattribute__(self, name: str) -> Any:
        old, holder = object.__getattribute__(self, "parts")
        return old._attribute(holder, name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        old, holder = object.__getattribute__(self, "parts")
        return old._swapped(holder)(*args, **kwargs)  # `torch.fft` was a function, and is a module


_fixed = context.current.fixed_project = Project([])  # the roots of all files that have an `Old`
