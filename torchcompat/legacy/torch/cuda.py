"""The CPU in the place of every GPU."""

import contextlib
import copyreg
import functools
import operator
import time
from typing import Any, Dict, Optional

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import STOCK_CLASSES
from torchcompat.legacy.torch._placement import is_written_before, placement


def _is_gpu(device: Any) -> bool:
    if isinstance(device, str):
        return device.partition(":")[0] == "cuda"
    return type(device) is int or (isinstance(device, torch.device) and device.type == "cuda")


def place(device: Any) -> Any:
    if not _is_gpu(device):
        return device
    effects.note("cpu")
    placement.has_used_gpu = True
    return torch.device("cpu")


def stay(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    """`pin_memory`, and a storage's `cuda`."""
    effects.note("cpu")
    return self


def _names_gpu(device: Any) -> Optional[bool]:
    """None for `torch.device("cpu")`, which is also what ``x.device`` gives for a tensor on the GPU."""
    return True if _is_gpu(device) else False if device == "cpu" else None


def create(original: Function, *args: Any, **kwargs: Any) -> Any:
    """Anything with the keywords `device` and `pin_memory`."""
    device = kwargs.get("device")
    if device is not None:
        kwargs["device"] = place(device)
    if kwargs.get("pin_memory"):
        effects.note("cpu")
        kwargs["pin_memory"] = False
    result = original(*args, **kwargs)
    models = [value for value in (*args, *kwargs.values()) if isinstance(value, torch.Tensor)]
    if device is None:
        return result if models else placement.record(result, placement.is_gpu_the_default)
    is_given_back = any(result is model for model in models)  # by `as_tensor`
    return _moved(result, result, _names_gpu(device)) if is_given_back else placement.record(result, _names_gpu(device))


def on_host(original: Function, *args: Any, **kwargs: Any) -> Any:
    """`from_numpy`."""
    return placement.record(original(*args, **kwargs), False)


def _moved(tensor: Any, result: Any, to_gpu: Optional[bool]) -> Any:
    """`result` as a move between devices gives it: a copy, which up to torch 1.4 was contiguous."""
    if to_gpu is None:
        is_doubtful = result is tensor and placement.has_used_gpu and placement.known(tensor) is False
        return placement.record(result, None) if is_doubtful else result
    if result is tensor and _changes_device(tensor, to_gpu):
        effects.note("cpu")
        result = tensor.clone()
    is_dense_copy = result is not tensor and result.layout is torch.strided
    if is_dense_copy and not result.is_contiguous() and is_written_before("1.5"):
        result = result.contiguous()
    return placement.record(result, to_gpu)


def _changes_device(tensor: Any, to_gpu: bool) -> bool:
    if not to_gpu:
        return placement.is_on_gpu(tensor)
    is_there = placement.known(tensor)
    if is_there is None and placement.has_used_gpu:
        # A needless copy is harmless, except that it is no leaf. A parameter that was never moved is on the CPU.
        is_there = placement.is_gpu_the_default or (tensor.requires_grad and type(tensor) in STOCK_CLASSES)
    return not is_there


def to_gpu(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    effects.note("cpu")
    return _moved(self, self, True)


def to_host(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    return _moved(self, original(self, *args, **kwargs), False)


def move(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    """`to` and `type_as`, whose first argument may be a device, or a tensor that stands for its device."""
    target = args[0] if args else next((kwargs[name] for name in ("device", "other", "tensor") if name in kwargs), None)
    if "device" in kwargs:
        kwargs["device"] = place(kwargs["device"])
    result = original(self, *map(place, args[:1]), *args[1:], **kwargs)
    if target is None or isinstance(target, torch.dtype):
        return result
    return _moved(self, result, placement.known(target) if isinstance(target, torch.Tensor) else _names_gpu(target))


class GpuType(type):
    """The class of the stand-ins for `torch.cuda.FloatTensor` and the like."""

    on_cpu: Any

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        kwargs.pop("device", None)
        tensor = cls.on_cpu(*args, **kwargs)
        return placement.record(tensor.clone() if args and hasattr(args[0], "__array_interface__") else tensor, True)

    def __instancecheck__(cls, value: Any) -> bool:
        return isinstance(value, cls.on_cpu)

    def __getattr__(cls, name: str) -> Any:
        return getattr(cls.on_cpu, name)


copyreg.pickle(GpuType, lambda cls: (operator.getitem, ((cls.on_cpu,), 0)))  # a checkpoint must not need us


@functools.lru_cache(maxsize=None)
def gpu_type(name: str) -> type:
    return GpuType(name, (), {"__module__": "torch.cuda", "on_cpu": getattr(torch, name)})


def _type_name(value: Any) -> str:
    """Such as "torch.cuda.FloatTensor". Empty for a dtype, which names no device."""
    return f"{value.__module__}.{value.__name__}" if isinstance(value, type) else value if type(value) is str else ""


def _on_cpu(kind: Any) -> Any:
    if ".cuda." not in _type_name(kind):
        return kind
    effects.note("cpu")
    return _type_name(kind).replace(".cuda", "")


def cast(original: Function, self: Any, dtype: Any = None, *args: Any, **kwargs: Any) -> Any:
    """`Tensor.type`. A name without "cuda" may have come from ``x.type()`` of a tensor on the GPU."""
    if dtype is None:
        return original(self, *args, **kwargs)
    result, name = original(self, _on_cpu(dtype), *args, **kwargs), _type_name(dtype)
    return _moved(self, result, ".cuda." in name or (None if name == dtype else False)) if name else result


def set_default_type(original: Function, t: Any) -> None:
    original(_on_cpu(t))
    placement.is_gpu_the_default = ".cuda." in _type_name(t)
    placement.has_used_gpu |= placement.is_gpu_the_default


def load(original: Function, f: Any, map_location: Any = None, *args: Any, **kwargs: Any) -> Any:
    return original(f, _location(map_location), *args, **kwargs)


def load_url(
    original: Function, url: str, model_dir: Any = None, map_location: Any = None, *args: Any, **kwargs: Any
) -> Any:
    return original(url, model_dir, _location(map_location), *args, **kwargs)


def _location(map_location: Any) -> Any:
    if isinstance(map_location, (str, int, torch.device)):
        return place(map_location)

    def locate(storage: Any, saved_on: str) -> Any:
        chosen = map_location(storage, saved_on) if callable(map_location) else None
        if chosen is not None:
            return chosen
        place(map_location.get(saved_on, saved_on) if isinstance(map_location, dict) else saved_on)
        return storage

    return locate


def init_data_parallel(original: Function, self: Any, module: Any, *args: Any, **kwargs: Any) -> None:
    if not torch.cuda.is_available():
        original(self, module, *args, **kwargs)
        return
    # What it does by itself where it finds no GPU.
    effects.note("cpu")
    torch.nn.Module.__init__(self)
    self.module, self.device_ids = module, []


def data_parallel(
    module: Any,
    inputs: Any,
    device_ids: Any = None,
    output_device: Any = None,
    dim: int = 0,
    module_kwargs: Optional[Dict[str, Any]] = None,
) -> Any:
    if not isinstance(inputs, tuple):
        inputs = () if inputs is None else (inputs,)
    return module(*inputs, **(module_kwargs or {}))


def init_distributed_data_parallel(
    original: Function, self: Any, module: Any, device_ids: Any = None, output_device: Any = None, *args: Any, **kw: Any
) -> None:
    if device_ids:
        effects.note("cpu")
    original(self, module, None, None, *args, **kw)


def init_process_group(original: Function, backend: Any = None, *args: Any, **kwargs: Any) -> Any:
    if str(backend).lower() == "nccl":
        effects.note("cpu")
        backend = "gloo"
    return original(backend, *args, **kwargs)


def nothing(*args: Any, **kwargs: Any) -> None:
    """`set_device`, `synchronize` and the like."""


def skip(original: Function, *args: Any, **kwargs: Any) -> None:
    effects.note("cpu")


def zero(device: Any = None) -> int:
    """The current device's number, and the GPU memory in use."""
    return 0


def device_count() -> int:
    """One, because code multiplies and divides its batch size by this."""
    return 1


def get_device_name(device: Any = None) -> str:
    return "CPU"


def scope(*args: Any, **kwargs: Any) -> "contextlib.nullcontext[None]":
    """`with torch.cuda.device(0)` and `with torch.cuda.stream(s)`."""
    return contextlib.nullcontext()


class Stream:
    """The CPU's work is done when the call returns, so there is never anything to wait for."""

    __init__ = synchronize = wait_event = wait_stream = nothing

    def query(self) -> bool:
        return True


class Event:
    __init__ = synchronize = wait = nothing

    def query(self) -> bool:
        return True

    def record(self, stream: Any = None) -> None:
        self._seconds = time.perf_counter()

    def elapsed_time(self, end_event: "Event") -> float:
        return 1000 * (end_event._seconds - self._seconds)
