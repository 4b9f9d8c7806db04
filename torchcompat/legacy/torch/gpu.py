"""Old behaviour that shows only on a GPU."""

from types import ModuleType
from typing import Any, Iterator, Tuple

import torch

from torchcompat import effects
from torchcompat._typing import Function

_FIRST_WITH_TF32 = 8  # Ampere's compute capability


def turn_off_tf32(_: ModuleType) -> None:
    torch.backends.cudnn.allow_tf32 = False
    if torch.backends.cuda.matmul.allow_tf32:
        torch.backends.cuda.matmul.allow_tf32 = False
    # Asking about the GPU now would start CUDA before the project has chosen its devices, or forked.
    torch.cuda._lazy_call(_note_tf32)


def _note_tf32() -> None:
    devices = range(torch.cuda.device_count())
    if not torch.version.hip and any(torch.cuda.get_device_capability(n)[0] >= _FIRST_WITH_TF32 for n in devices):
        effects.note("tf32")


def flags_without_tf32(original: Function, *args: Any, **kwargs: Any) -> Any:
    """The context manager sets every flag that it is not given to today's default."""
    is_given = len(args) > 3 or "allow_tf32" in kwargs  # the first three are those of old code
    if not is_given and not torch.backends.cudnn.allow_tf32:
        effects.note("tf32")
        kwargs["allow_tf32"] = False
    return original(*args, **kwargs)


def parameters(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    if "_former_parameters" not in vars(self):
        return original(self, *args, **kwargs)
    return (parameter for _, parameter in _copies_in(self, "", *args, **kwargs))


def named_parameters(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    if "_former_parameters" not in vars(self):
        return original(self, *args, **kwargs)
    return _copies_in(self, *args, **kwargs)


def _copies_in(replica: Any, prefix: str = "", recurse: bool = True, **options: Any) -> Iterator[Tuple[str, Any]]:
    def copies(module: Any) -> Any:
        return vars(module).get("_former_parameters", module._parameters).items()

    effects.note("replica-parameters")
    yield from replica._named_members(copies, prefix=prefix, recurse=recurse, **options)


def indexable_from_gpu(original: Function, value: Any) -> Any:
    indexable = original(value)
    if torch.cuda._initialized and isinstance(value, torch.Tensor) and value.device.type == "cpu":
        return _IndexedOnCpu(indexable)
    return indexable


class _IndexedOnCpu:
    def __init__(self, indexable: Any) -> None:
        self._indexable = indexable

    def __getitem__(self, index: Any) -> Any:
        return self._indexable[_on_cpu(index)]

    def __setitem__(self, index: Any, value: Any) -> None:
        self._indexable[_on_cpu(index)] = value


def _on_cpu(index: Any) -> Any:
    if type(index) in (tuple, list):
        return type(index)(map(_on_cpu, index))
    if isinstance(index, torch.Tensor) and index.is_cuda:
        effects.note("index-device")
        return index.cpu()
    return index
