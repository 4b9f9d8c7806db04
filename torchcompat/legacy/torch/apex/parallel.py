"""apex's data parallelism. Unlike torch's, it allows unused parameters and several passes, and shares no buffers."""

from typing import Any, List

import torch
from torch import distributed
from torch._utils import _flatten_dense_tensors, _unflatten_dense_tensors

Tensor = Any


def _share_weights(module: Any) -> None:
    for parameter in module.parameters():
        distributed.broadcast(parameter.data, 0)


def _gradients(module: Any) -> List[Tensor]:
    return [parameter.grad.data for parameter in module.parameters() if parameter.grad is not None]


def _sum_over_ranks(tensors: List[Tensor], divisor: float) -> None:
    for dtype in dict.fromkeys(tensor.dtype for tensor in tensors):
        alike = [tensor for tensor in tensors if tensor.dtype == dtype]
        flat = _flatten_dense_tensors(alike) / divisor
        distributed.all_reduce(flat)
        for tensor, total in zip(alike, _unflatten_dense_tensors(flat, alike)):
            tensor.copy_(total)


class DistributedDataParallel(torch.nn.Module):
    """It reduces at the end of the backward pass, so the options that only tuned the overlap have no effect."""

    def __init__(
        self,
        module: Any,
        *tuning: Any,
        gradient_average: bool = True,
        gradient_predivide_factor: float = 1.0,
        **more_tuning: Any,
    ) -> None:
        super().__init__()
        self.module = module
        self._divisor = distributed.get_world_size() if gradient_average else gradient_predivide_factor
        self._is_enabled, self._is_due = True, False
        _share_weights(module)
        for parameter in module.parameters():
            if parameter.requires_grad:
                parameter.register_hook(self._on_gradient)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self.module(*args, **kwargs)

    def enable_allreduce(self) -> None:
        self._is_enabled = True

    def disable_allreduce(self) -> None:
        self._is_enabled = False

    def _on_gradient(self, grad: Tensor) -> None:
        self._is_due = self._is_enabled
        torch.autograd.Variable._execution_engine.queue_callback(self._reduce)

    def _reduce(self) -> None:
        if self._is_due:
            self._is_due = False
            _sum_over_ranks(_gradients(self.module), self._divisor)


class Reducer:
    def __init__(self, module_or_grads_list: Any) -> None:
        is_module = isinstance(module_or_grads_list, torch.nn.Module)
        self.module = module_or_grads_list if is_module else None
        self.grads = [] if is_module else list(module_or_grads_list)
        if is_module:
            _share_weights(self.module)

    def reduce(self) -> None:
        _sum_over_ranks(self.grads if self.module is None else _gradients(self.module), distributed.get_world_size())


def create_syncbn_process_group(group_size: int) -> Any:
    if not group_size:
        return None
    ranks = distributed.get_world_size()
    if ranks % group_size:
        raise ValueError(f"{ranks} processes cannot form groups of {group_size}")
    groups = [distributed.new_group(list(range(first, first + group_size))) for first in range(0, ranks, group_size)]
    return groups[distributed.get_rank() // group_size]
