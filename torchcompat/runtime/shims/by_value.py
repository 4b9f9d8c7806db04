"""Functions that cloudpickle or dill save with their code. The pickle must load where torchcompat is not at work."""

import marshal
from types import CodeType, ModuleType
from typing import Any, Callable, Optional, Tuple

from torchcompat.runtime import HELPERS
from torchcompat.runtime.shims.wrapped import is_wrapped

PICKLERS = ("cloudpickle", "dill", "joblib.externals.cloudpickle", "ray.cloudpickle")

_CODE = f"__import__('marshal').loads(rewritten if hasattr(__import__('builtins'), '{HELPERS}') else written)"


class AnyTag:
    """Pickles of 0.2.0 load their rewritten code only if their tag equals `Helpers.tag`."""

    def __eq__(self, other: object) -> bool:
        return True


def patch_pickler(module: ModuleType, as_written: Callable[[CodeType], CodeType]) -> None:
    """Have the module's pickler store both forms. The rewritten one loads in any run, and gets that run's shims."""
    import pickle  # which a run that pickles nothing is spared

    def reduce(value: Any) -> Optional[Tuple[Any, ...]]:
        if type(value) is CodeType:
            written = as_written(value)
            forms = {"rewritten": marshal.dumps(value), "written": marshal.dumps(written)}
            return None if written is value else (eval, (_CODE, forms))
        if is_wrapped(value):
            return value.__reduce__()  # type: ignore[no-any-return]
        return None

    def reducer_override(pickler: Any, value: Any) -> Any:
        return reduce(value) or plain(pickler, value)

    def save(pickler: Any, value: Any, *args: Any, **kwargs: Any) -> None:
        reduced = reduce(value)
        pickler.save_reduce(*reduced) if reduced else plain(pickler, value, *args, **kwargs)

    cls = getattr(module, "CloudPickler", None) or module.Pickler
    hook = save if issubclass(cls, pickle._Pickler) else reducer_override
    plain = getattr(cls, hook.__name__)
    setattr(cls, hook.__name__, hook)
