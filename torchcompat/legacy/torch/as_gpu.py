"""The CPU, passed off as one GPU. `cuda` moves the tensors; this answers the questions."""

import os
from types import SimpleNamespace
from typing import Any, Dict, List, Optional, Sequence, Tuple

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch import cuda
from torchcompat.legacy.torch._placement import placement

# A V100's, the usual card of the time: no code takes it to have bfloat16 or TF32.
_CAPABILITY = (7, 0)
_MEMORY = 16 * 2**30


def yes() -> bool:
    return True


def get_device_capability(device: Any = None) -> Tuple[int, int]:
    return _CAPABILITY


def get_device_properties(device: Any = None) -> SimpleNamespace:
    return SimpleNamespace(
        name=cuda.get_device_name(),
        major=_CAPABILITY[0],
        minor=_CAPABILITY[1],
        total_memory=_MEMORY,
        multi_processor_count=os.cpu_count() or 1,
        is_integrated=False,
        is_multi_gpu_board=False,
    )


def mem_get_info(device: Any = None) -> Tuple[int, int]:
    return _MEMORY, _MEMORY


def get_device(original: Function, self: Any) -> Any:
    if self.is_cuda:
        return original(self)
    effects.note("as-gpu")
    return 0


def set_default_device(original: Function, device: Any) -> None:
    placed = cuda.place(device)
    original(placed)
    placement.is_gpu_the_default = placed is not device


# What the GPU would draw comes from the CPU's generator, so that is the state to save and restore.


def initial_seed() -> int:
    return int(torch.initial_seed())


def get_rng_state(device: Any = None) -> Any:
    return torch.get_rng_state()


def get_rng_state_all() -> List[Any]:
    return [get_rng_state()]


def set_rng_state(new_state: Any, device: Any = None) -> None:
    if new_state.shape == torch.get_rng_state().shape:
        torch.set_rng_state(new_state)
    else:
        effects.warn_inexact("the state of a real GPU's generator means nothing to the CPU's, and was ignored")


def set_rng_state_all(new_states: Sequence[Any]) -> None:
    for state in list(new_states)[:1]:
        set_rng_state(state)


# `nn.parallel`, with one device however many are named.


def scatter(inputs: Any, target_gpus: Any, dim: int = 0) -> List[Any]:
    is_empty = isinstance(inputs, (tuple, list, dict)) and not inputs
    return [] if is_empty else [inputs]


def scatter_kwargs(inputs: Any, kwargs: Any, target_gpus: Any, dim: int = 0) -> Tuple[Any, Any]:
    return (tuple(inputs),), (kwargs or {},)


def replicate(network: Any, devices: Any, detach: bool = False) -> List[Any]:
    return [network] * len(devices)


def parallel_apply(
    modules: Sequence[Any], inputs: Sequence[Any], kwargs_tup: Optional[Sequence[Any]] = None, devices: Any = None
) -> List[Any]:
    if len(modules) != len(inputs):
        raise ValueError(f"parallel_apply got {len(modules)} modules for {len(inputs)} inputs")
    return [
        module(*(arguments if isinstance(arguments, (list, tuple)) else [arguments]), **keywords)
        for module, arguments, keywords in zip(modules, inputs, kwargs_tup or [{}] * len(modules))
    ]


def gather(outputs: Sequence[Any], target_device: Any, dim: int = 0) -> Any:
    first = outputs[0]
    if first is None:
        return None
    if isinstance(first, torch.Tensor):
        return torch.cat([output if output.dim() else output.view(1) for output in outputs], dim)
    if isinstance(first, dict):
        return type(first)((key, gather([output[key] for output in outputs], target_device, dim)) for key in first)
    parts = [gather(part, target_device, dim) for part in zip(*outputs)]
    return first._make(parts) if hasattr(first, "_make") else type(first)(parts)


def init_data_parallel(
    original: Function, self: Any, module: Any, device_ids: Any = None, output_device: Any = None, dim: int = 0
) -> None:
    """Unlike one that found no GPU, it calls `scatter`, which subclasses override to deal out their own batches."""
    effects.note("as-gpu")
    torch.nn.Module.__init__(self)
    self.module, self.dim = module, dim
    self.device_ids, self.output_device, self.src_device_obj = [0], 0, torch.device("cpu")


def scatter_method(original: Function, self: Any, inputs: Any, kwargs: Dict[str, Any], device_ids: Any) -> Any:
    return scatter_kwargs(inputs, kwargs, device_ids)


def replicate_method(original: Function, self: Any, module: Any, device_ids: Any) -> List[Any]:
    return replicate(module, device_ids)


def parallel_apply_method(original: Function, self: Any, replicas: Any, inputs: Any, kwargs: Any) -> List[Any]:
    return parallel_apply(replicas, inputs, kwargs)


def gather_method(original: Function, self: Any, outputs: Any, output_device: Any) -> Any:
    return gather(outputs, output_device, self.dim)


def apply_scatter(original: Function, target_gpus: Any, chunk_sizes: Any, dim: int, input: Any) -> Tuple[Any, ...]:
    return tuple(input.split(list(chunk_sizes), dim)) if chunk_sizes else (input,)


def apply_gather(original: Function, target_device: Any, dim: int, *inputs: Any) -> Any:
    return gather(inputs, target_device, dim)


def apply_broadcast(original: Function, target_gpus: Any, *inputs: Any) -> Tuple[Any, ...]:
    return inputs * len(target_gpus)


def apply_reduceaddcoalesced(original: Function, destination: Any, num_inputs: int, *grads: Any) -> Tuple[Any, ...]:
    return tuple(sum(grads[index::num_inputs]) for index in range(num_inputs))
