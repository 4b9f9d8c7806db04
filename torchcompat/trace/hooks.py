"""Where a recorder listens: optimizers' steps, `backward`, and loaders' batches."""

import functools
import sys
import threading
from typing import TYPE_CHECKING, Any, Callable, List

from torchcompat.trace import WhenImported

if TYPE_CHECKING:
    from torchcompat.trace.recorder import Recorder

_MARK = "_torchcompat_traced"


def is_loader(kind: type) -> bool:
    """Whether this is a data loader or its iterator. A vendored copy shares nothing with torch's but the name."""
    return hasattr(kind, "__iter__") and any("loader" in base.__name__.lower() for base in kind.__mro__)


def install(recorder: "Recorder", when_imported: WhenImported) -> None:
    hooks = _Hooks(recorder)
    when_imported("torch", hooks.attach)
    when_imported("torchcompat.legacy.loader.iterator", lambda _: hooks.find_loaders())


class _Hooks:
    def __init__(self, recorder: "Recorder") -> None:
        self._recorder = recorder
        self._fetching = threading.local()
        self._seen = (0, 0)

    def attach(self, torch: Any) -> None:
        _wrap(torch.autograd, "backward", self._backward)
        _wrap(torch.optim.Optimizer, "__init__", self._new_optimizer)
        _wrap(torch.optim.Optimizer, "__setstate__", self._new_optimizer)
        self.find_loaders()

    def find_loaders(self) -> None:
        """Python tells nobody of a new class, so this looks again whenever one is likely to have come."""
        now = len(sys.modules), len(object.__subclasses__())
        if now == self._seen:
            return
        self._seen = now
        kinds: List[type] = [object]
        for kind in kinds:  # it grows meanwhile; a class with several bases comes several times, which does no harm
            kinds += type.__subclasses__(kind)
            if "__next__" in kind.__dict__ and is_loader(kind):
                for name in ("__next__", "next"):
                    if hasattr(vars(kind).get(name), "__code__"):  # a class written in C can't be changed
                        _wrap(kind, name, self._next_batch)

    def _new_optimizer(self, original: Callable[..., Any], optimizer: Any, *args: Any, **kwargs: Any) -> None:
        original(optimizer, *args, **kwargs)
        for kind in type(optimizer).__mro__:
            if "step" in vars(kind):
                _wrap(kind, "step", self._step)
        self.find_loaders()

    def _step(self, original: Callable[..., Any], optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        if len(sys.modules) != self._seen[0]:
            self.find_loaders()
        return self._recorder.step(optimizer, lambda: original(optimizer, *args, **kwargs))

    def _backward(self, original: Callable[..., Any], tensors: Any, *args: Any, **kwargs: Any) -> Any:
        return self._recorder.backward(tensors, lambda: original(tensors, *args, **kwargs))

    def _next_batch(self, original: Callable[..., Any], iterator: Any) -> Any:
        if getattr(self._fetching, "busy", False):  # a base class, or a loader inside this one
            return original(iterator)
        self._fetching.busy = True
        try:
            batch = original(iterator)
        finally:
            self._fetching.busy = False
        self._recorder.batch(batch)
        return batch


def _wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    original = getattr(owner, name)
    if hasattr(original, _MARK):
        return

    @functools.wraps(original)
    def traced(*args: Any, **kwargs: Any) -> Any:
        return wrapper(original, *args, **kwargs)

    setattr(traced, _MARK, True)
    setattr(owner, name, traced)
