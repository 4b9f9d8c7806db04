"""Where a recorder listens: loaders' batches, modules' calls, `backward`, and optimizers' steps."""

import functools
import inspect
import sys
from typing import TYPE_CHECKING, Any, Callable, List, Optional

from torchcompat import frames
from torchcompat._typing import WhenImported
from torchcompat.trace.log import Log
from torchcompat.trace.probe import Probe

if TYPE_CHECKING:
    from torchcompat.trace.recorder import Recorder

_MARK = "_torchcompat_traced"


def is_loader(kind: type) -> bool:
    """Whether this is a data loader or its iterator. A vendored copy shares nothing with torch's but the name."""
    return hasattr(kind, "__iter__") and any("loader" in base.__name__.lower() for base in kind.__mro__)


def install(log: Log, steps: Optional[int], probe: Optional[Probe], when_imported: WhenImported) -> None:
    def attach(torch: Any) -> None:
        from torchcompat.trace.recorder import Recorder

        hooks = _Hooks(Recorder(log, steps, probe), torch, sorts_keywords=bool(probe))
        for name in ("torch.utils.data", "torchcompat.legacy.loader.iterator"):
            when_imported(name, lambda _: hooks.find_loaders())

    when_imported("torch", attach)


class _Hooks:
    def __init__(self, recorder: "Recorder", torch: Any, sorts_keywords: bool) -> None:
        self._recorder = recorder
        # In `model(**batch)` their order is a library's. Stored traces of `run` have them in the order of the call.
        self._in_order: Callable[[Any], List[str]] = sorted if sorts_keywords else list
        self._seen = (0, 0)
        self._has_called = False
        compiler = getattr(torch, "compiler", None)
        self._is_compiling = getattr(
            compiler if hasattr(compiler, "is_compiling") else torch._utils, "is_compiling", bool
        )
        self._is_jit_tracing = torch._C._get_tracing_state
        self._is_transforming = getattr(torch._C, "_are_functorch_transforms_active", bool)  # as in vmap
        self._watch_calls(torch.nn.Module)
        _wrap(torch.nn.Module, "register_parameter", self._new_parameter)
        _wrap(torch.autograd, "backward", self._backward)
        _wrap(torch.autograd, "grad", self._grad)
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

    def _new_parameter(self, original: Callable[..., Any], *args: Any, **kwargs: Any) -> None:
        original(*args, **kwargs)
        if not self._has_called and not self._is_compiling():  # a model is built after the imports, before the loop
            self.find_loaders()

    def _new_optimizer(self, original: Callable[..., Any], optimizer: Any, *args: Any, **kwargs: Any) -> None:
        original(optimizer, *args, **kwargs)
        self._recorder.new_optimizer()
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

    def _grad(self, original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if (
            self._is_compiling() or frames.package_of(frames.caller()) == "torch"
        ):  # its own calls differ from release to release
            return original(*args, **kwargs)
        return self._recorder.differentiate(lambda: original(*args, **kwargs))

    def _watch_calls(self, module_class: Any) -> None:
        original = module_class.__call__

        @functools.wraps(original)
        def call(*args: Any, **kwargs: Any) -> Any:  # it names no parameter, since `forward` may take any keyword
            if self._is_compiling() or self._recorder.in_nested_call() or self._is_no_pass(args[0]):
                return original(*args, **kwargs)
            if not self._has_called:
                self._has_called = True
                self.find_loaders()
            inputs = [*args[1:], *map(kwargs.get, self._in_order(kwargs))]
            return self._recorder.forward(args[0], inputs, lambda: original(*args, **kwargs))

        module_class.__call__ = call
        sys.setrecursionlimit(2 * sys.getrecursionlimit())  # a recursive network must have room for our frames

    def _is_no_pass(self, module: Any) -> bool:
        """torchvision's transforms are modules only from 0.8 on, and `DataParallel` makes replicas for each call."""
        is_transform = any(base.__module__.startswith("torchvision.transforms") for base in type(module).__mro__)
        is_traced = self._is_jit_tracing() or self._is_transforming() or _is_inside_compile()
        return bool(is_transform or "_is_replica" in vars(module) or is_traced)

    def _next_batch(self, original: Callable[..., Any], iterator: Any) -> Any:
        return self._recorder.batch(lambda: original(iterator))


def _is_inside_compile() -> bool:
    """Up to torch 2.4 the compiler calls modules itself, on fake tensors and in its graphs."""
    for frame in frames.outward():
        if frame.f_globals.get("__name__") == "torch._dynamo.eval_frame" and frame.f_locals.get("callback"):
            return True  # the frames of `dynamo.disable` have no callback
    return False


def _wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    original = getattr(owner, name)
    if hasattr(original, _MARK):
        return

    @functools.wraps(original)
    def traced(*args: Any, **kwargs: Any) -> Any:
        return wrapper(original, *args, **kwargs)

    if hasattr(original, "hooked"):  # an optimizer's step, which torch.compile up to 2.2 would unwrap
        vars(traced)["__signature__"] = inspect.signature(vars(traced).pop("__wrapped__"))
    setattr(traced, _MARK, True)
    setattr(owner, name, traced)
