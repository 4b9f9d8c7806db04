"""The CPU in the place of every GPU."""

import contextlib
import time
from typing import Any, Dict, Optional

import torch

from torchcompat import effects
from torchcompat._typing import Function


def _is_gpu(device: Any) -> bool:
    if isinstance(device, str):
        return device.partition(":")[0] == "cuda"
    return type(device) is int or (isinstance(device, torch.device) and device.type == "cuda")


def place(device: Any) -> Any:
    if not _is_gpu(device):
        return device
    effects.note("cpu")
    return torch.device("cpu")


def is_available(original: Function) -> bool:
    answer = bool(original())
    if not answer:
        effects.advise("the project asked for a GPU, and under --cpu it heard that there is none. Try --as-gpu.")
    return answer


def stay(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    """`cuda` and `pin_memory`."""
    effects.note("cpu")
    return self


def create(original: Function, *args: Any, **kwargs: Any) -> Any:
    """Anything with the keywords `device` and `pin_memory`."""
    if "device" in kwargs:
        kwargs["device"] = place(kwargs["device"])
    if kwargs.get("pin_memory"):
        effects.note("cpu")
        kwargs["pin_memory"] = False
    return original(*args, **kwargs)


def move(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    """A method whose first argument may be a device."""
    return create(original, self, *map(place, args[:1]), *args[1:], **kwargs)


def with_cpu_types(original: Function, *args: Any, **kwargs: Any) -> Any:
    """Anything that takes a type such as "torch.cuda.FloatTensor"."""

    def on_cpu(value: Any) -> Any:
        name = f"{value.__module__}.{value.__name__}" if isinstance(value, type) else value
        if not (isinstance(name, str) and name.startswith("torch.cuda.")):
            return value
        effects.note("cpu")
        return name.replace(".cuda", "")

    return original(*map(on_cpu, args), **{name: on_cpu(value) for name, value in kwargs.items()})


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
