"""apex's layers."""

from typing import Any

import torch
from torch import distributed, nn
from torch.nn import functional
from torch.nn.modules.batchnorm import _BatchNorm
from torch.nn.modules.instancenorm import _InstanceNorm

Tensor = Any


class FusedLayerNorm(nn.Module):
    """No subclass of `nn.LayerNorm`, since code that picks layers to initialize or to decay told them apart."""

    def __init__(self, normalized_shape: Any, eps: float = 1e-5, elementwise_affine: bool = True) -> None:
        super().__init__()
        self.normalized_shape = tuple(normalized_shape) if hasattr(normalized_shape, "__len__") else (normalized_shape,)
        self.eps, self.elementwise_affine = eps, elementwise_affine
        for name in ("weight", "bias"):
            self.register_parameter(
                name, nn.Parameter(torch.empty(self.normalized_shape)) if elementwise_affine else None
            )
        self.reset_parameters()

    def reset_parameters(self) -> None:
        if self.elementwise_affine:
            nn.init.ones_(self.weight)
            nn.init.zeros_(self.bias)

    def forward(self, input: Tensor) -> Tensor:
        return functional.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)

    def extra_repr(self) -> str:
        return f"{self.normalized_shape}, eps={self.eps}, elementwise_affine={self.elementwise_affine}"


class _SumOverRanks(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, tensor: Tensor, group: Any) -> Tensor:
        ctx.group, total = group, tensor.contiguous().clone()
        distributed.all_reduce(total, group=group)
        return total

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Any:
        return _SumOverRanks.apply(grad, ctx.group), None


class SyncBatchNorm(_BatchNorm):
    """Unlike torch's, it also runs on the CPU, and without a process group."""

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: Any = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        process_group: Any = None,
        channel_last: bool = False,
        fuse_relu: bool = False,
    ) -> None:
        super().__init__(num_features, eps, momentum, affine, track_running_stats)
        self.process_group, self.channel_last, self.fuse_relu = process_group, channel_last, fuse_relu

    def _specify_process_group(self, process_group: Any) -> None:
        self.process_group = process_group

    def _check_input_dim(self, input: Tensor) -> None:
        """Any number will do."""

    def forward(self, input: Tensor, z: Tensor = None) -> Tensor:
        input = input.transpose(1, -1) if self.channel_last else input
        uses_batch = self.training or not self.track_running_stats
        is_shared = uses_batch and distributed.is_available() and distributed.is_initialized()
        output = self._over_ranks(input) if is_shared and distributed.get_world_size() > 1 else super().forward(input)
        output = output.transpose(1, -1) if self.channel_last else output
        output = output if z is None else output + z
        return output.relu() if self.fuse_relu else output

    def _over_ranks(self, input: Tensor) -> Tensor:
        group, shape = self.process_group or distributed.group.WORLD, [-1] + [1] * (input.dim() - 2)
        axes, values = [0, *range(2, input.dim())], input.float()
        sums = torch.cat([values.sum(axes), values.new_full((1,), values.numel() // values.size(1))])
        sums = _SumOverRanks.apply(sums, group)
        count = sums[-1].detach()
        mean = sums[:-1] / count
        centred = values - mean.view(shape)
        squares = _SumOverRanks.apply(centred.pow(2).sum(axes), group)
        if self.training and self.track_running_stats:
            self.num_batches_tracked += 1
            share = 1 / self.num_batches_tracked.float() if self.momentum is None else self.momentum
            for running, new in ((self.running_mean, mean), (self.running_var, squares / (count - 1))):
                running.data.copy_((1 - share) * running + share * new.detach())
        output = centred * (squares / count + self.eps).rsqrt().view(shape)
        return (output * self.weight.view(shape) + self.bias.view(shape) if self.affine else output).to(input.dtype)


def convert_syncbn_model(module: Any, process_group: Any = None, channel_last: bool = False) -> Any:
    converted = module
    if isinstance(module, _BatchNorm) and not isinstance(module, _InstanceNorm):
        options = module.eps, module.momentum, module.affine, module.track_running_stats
        converted = SyncBatchNorm(module.num_features, *options, process_group, channel_last)
        for name in ("running_mean", "running_var", "num_batches_tracked"):
            setattr(converted, name, getattr(module, name))
        for name, parameter in converted.named_parameters():
            parameter.data = getattr(module, name).data.clone()
    for name, child in module.named_children():
        converted.add_module(name, convert_syncbn_model(child, process_group, channel_last))
    return converted
