"""BatchNorm and InstanceNorm with their old initial values, checkpoints and inputs."""

from typing import Any, Dict, Tuple

import torch
from torch.nn import init
from torch.nn.modules.batchnorm import _BatchNorm

from torchcompat import effects
from torchcompat._typing import Function


def reset_batch_norm(original: Function, self: Any) -> None:
    original(self)
    if self.affine:
        effects.note("batchnorm-init")
        init.uniform_(self.weight)


def reset_instance_norm(original: Function, self: Any) -> None:
    if isinstance(self, _BatchNorm):  # as it is up to torch 1.3, and then `original` draws the weight
        original(self)
    else:
        reset_batch_norm(original, self)


def state_without_count(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    state = original(self, *args, **kwargs)
    prefix = args[1] if len(args) > 1 else kwargs.get("prefix", "")
    if self.momentum is not None and state.pop(f"{prefix}num_batches_tracked", None) is not None:  # else it is in use
        effects.note("batchnorm-count")
        getattr(state, "_metadata", {}).get(prefix[:-1], {})["version"] = 1  # so that no torch misses the count
    return state


def load_without_statistics(
    original: Function, self: Any, state_dict: Dict[str, Any], prefix: str, local_metadata: Any, *args: Any
) -> None:
    # A count of batches shows a later layer that did use its statistics.
    is_early = local_metadata.get("version") is None and f"{prefix}num_batches_tracked" not in state_dict
    if is_early and not self.track_running_stats:
        for name in ("running_mean", "running_var"):
            if state_dict.pop(prefix + name, None) is not None:  # torch hands over a copy of the dict
                effects.note("instancenorm-checkpoint")
    original(self, state_dict, prefix, local_metadata, *args)


def _taking_one_pixel(break_id: str, smallest_batch: int) -> Tuple[Function, Function]:
    def function(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
        """Two equal pixels have the mean and the variance of one."""
        is_one_pixel = isinstance(input, torch.Tensor) and input.dim() > 2 and input.shape[2:].numel() == 1
        if not is_one_pixel or len(input) < smallest_batch:
            return original(input, *args, **kwargs)
        effects.note(break_id)
        return original(torch.cat([input, input], -1), *args, **kwargs)[..., :1].contiguous()

    def forward(original: Function, self: Any, input: Any) -> Any:
        return function(lambda input: original(self, input), input)

    return function, forward


one_pixel, one_pixel_layer = _taking_one_pixel("instancenorm-one-pixel", 0)
one_pixel_batch, one_pixel_batch_layer = _taking_one_pixel("instancenorm-one-pixel-batch", 2)
