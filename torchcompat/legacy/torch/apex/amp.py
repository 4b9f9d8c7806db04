"""`apex.amp`. The weights stay in float32 at every level, and above O0 a model on the GPU runs under autocast."""

import contextlib
import functools
import threading
from collections import OrderedDict
from typing import Any, Dict, Iterator, List, Mapping, Optional, Tuple

import torch

from torchcompat import effects, versions
from torchcompat._typing import Function

Tensor = Any

_DEVICE = "cuda"  # apex left tensors on the CPU alone
_LOSS_SCALES = {"O0": 1.0, "O1": "dynamic", "O2": "dynamic", "O3": 1.0}
_GROWTH_INTERVAL = 2000


class LossScaler:
    """torch's `GradScaler` unscales once a step. apex did so after each backward pass, and code clips in between."""

    def __init__(self, loss_scale: Any, lowest: Optional[float], highest: float) -> None:
        self.dynamic = loss_scale == "dynamic"
        # Projects set these two, under apex's names.
        self._loss_scale = min(2.0**16, highest) if self.dynamic else float(loss_scale)
        self._unskipped = 0
        self._lowest, self._highest = lowest or 0.0, highest

    def loss_scale(self) -> float:
        return self._loss_scale

    def update(self, has_overflow: bool) -> None:
        self._unskipped = 0 if has_overflow else self._unskipped + 1
        if has_overflow:
            self._loss_scale = max(self._loss_scale / 2, self._lowest)
        elif self.dynamic and self._unskipped == _GROWTH_INTERVAL:
            self._loss_scale, self._unskipped = min(self._loss_scale * 2, self._highest), 0


class Amp:
    """The functions of the module that share its state."""

    def __init__(self) -> None:
        self.loss_scalers: List[LossScaler] = []
        self.verbosity = 1
        self._is_enabled: Optional[bool] = None
        self._registered: List[Tuple[Any, str]] = []
        # While a parameter's gradient is scaled: the true gradient that it had before, or None.
        self._set_aside: Dict[Tensor, Tensor] = {}

    def initialize(
        self,
        models: Any,
        optimizers: Any = None,
        enabled: bool = True,
        opt_level: str = "O1",
        cast_model_type: Any = None,
        patch_torch_functions: Any = None,
        keep_batchnorm_fp32: Any = None,
        master_weights: Any = None,
        loss_scale: Any = None,
        cast_model_outputs: Any = None,
        num_losses: int = 1,
        verbosity: int = 1,
        min_loss_scale: Optional[float] = None,
        max_loss_scale: float = 2.0**24,
    ) -> Any:
        self._is_enabled, self.verbosity = bool(enabled), verbosity
        if not enabled:
            return models if optimizers is None else (models, optimizers)
        if opt_level not in _LOSS_SCALES:
            raise RuntimeError(f"opt_level must be O0, O1, O2 or O3, with the letter O, and not {opt_level!r}")
        loss_scale = _LOSS_SCALES[opt_level] if loss_scale is None else loss_scale
        self.loss_scalers = [LossScaler(loss_scale, min_loss_scale, max_loss_scale) for _ in range(num_losses)]
        for model in _listed(models):
            if opt_level != "O1" or cast_model_outputs:
                model.float()
                model.forward = functools.partial(_in_float, model.forward, cast_model_outputs or torch.float32)
        if opt_level != "O0" or cast_model_type is torch.float16:
            self._mix_precision(_listed(models), opt_level)
        return models if optimizers is None else (models, optimizers)

    def _mix_precision(self, models: List[Any], level: str) -> None:
        on_gpu = [model for model in models if any(each.device.type == _DEVICE for each in model.parameters())]
        if not (on_gpu and hasattr(torch, "autocast")):
            effects.warn_inexact(f"apex's {level} runs in float32 here, which rounds less than half precision did")
            return
        effects.warn_inexact(f"apex's {level} runs under torch's autocast, which rounds in other places")
        for model in on_gpu:  # hooks, since they hold in the replicas of `DataParallel`
            model.register_forward_pre_hook(_enter_autocast)
            model.register_forward_hook(_leave_autocast, **{"always_call": True} if _has_always_call() else {})
        while self._registered:
            module, name = self._registered.pop()
            setattr(module, name, float_function(getattr(module, name)))

    def register_function(self, module: Any, name: str) -> None:
        self._registered.append((module, name))

    @contextlib.contextmanager
    def scale_loss(
        self,
        loss: Tensor,
        optimizers: Any,
        loss_id: int = 0,
        model: Any = None,
        delay_unscale: bool = False,
        delay_overflow_check: bool = False,
    ) -> Iterator[Tensor]:
        if self._is_enabled is None:
            raise RuntimeError("amp.initialize must be called before amp.scale_loss")
        scaler = self.loss_scalers[loss_id] if self._is_enabled else None
        if not scaler or (scaler.loss_scale() == 1 and not scaler.dynamic):
            yield loss.float() if scaler else loss
            return
        parameters = dict.fromkeys(each for optimizer in _listed(optimizers) for each in master_params(optimizer))
        for parameter in parameters:
            if parameter not in self._set_aside:
                self._set_aside[parameter], parameter.grad = parameter.grad, None
        try:
            yield loss.float() * scaler.loss_scale()
        finally:  # code that survives a lack of memory goes on with these gradients
            fresh = [] if delay_unscale else [self._unscale(each, scaler.loss_scale()) for each in parameters]
        if not (delay_unscale or delay_overflow_check):
            has_overflow = scaler.dynamic and not all(fresh)
            scaler.update(has_overflow)
            for optimizer in _listed(optimizers) if has_overflow else ():
                self._skip_next_step(optimizer, scaler)

    def _unscale(self, parameter: Tensor, scale: float) -> Any:
        """Whether the new gradient is finite, as a tensor: to wait for each in turn would idle the GPU."""
        earlier, new = self._set_aside.pop(parameter), parameter.grad
        if new is None:
            parameter.grad = earlier
            return True
        new.data.div_(scale)
        is_finite = torch.isfinite(new._values() if new.is_sparse else new).all()
        if earlier is not None:
            new.data.add_(earlier.data)
        return is_finite

    def _skip_next_step(self, optimizer: Any, scaler: LossScaler) -> None:
        own = vars(optimizer).get("step")  # a scheduler puts one there

        def skip(*args: Any, **kwargs: Any) -> None:
            if self.verbosity:
                print(f"The gradients overflowed, so this step is skipped. The loss scale is now {scaler.loss_scale()}")
            del optimizer.step
            if own:
                optimizer.step = own

        if getattr(own, "__code__", None) is not skip.__code__:
            optimizer.step = functools.wraps(optimizer.step)(skip)

    def state_dict(self, destination: Any = None) -> Any:
        destination = OrderedDict() if destination is None else destination
        for index, scaler in enumerate(self.loss_scalers):
            destination[f"loss_scaler{index}"] = {"loss_scale": scaler.loss_scale(), "unskipped": scaler._unskipped}
        return destination

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        unexpected = [key for key in state_dict if "loss_scaler" not in key]
        if unexpected:
            raise RuntimeError(f"amp's state has only loss scalers, and not {', '.join(unexpected)}")
        for scaler, saved in zip(self.loss_scalers, state_dict.values()):
            scaler._loss_scale, scaler._unskipped = saved["loss_scale"], saved["unskipped"]


class Handle:
    """What `amp.init` gave, before there were levels."""

    def __init__(self, enabled: bool = True, *args: Any, **kwargs: Any) -> None:
        if enabled:
            effects.warn_inexact("apex's amp.init runs in float32 here, which rounds less than half precision did")

    def scale_loss(self, loss: Tensor, optimizer: Any) -> Any:
        return contextlib.nullcontext(loss)


def master_params(optimizer: Any) -> Iterator[Tensor]:
    return (parameter for group in optimizer.param_groups for parameter in group["params"])


def _listed(value: Any) -> List[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [value]


def _cast(value: Any, dtype: Any, only: Any = None) -> Any:
    """The floating tensors in `value`, or those of the dtype `only`. What needs no cast stays the same object."""
    if isinstance(value, torch.Tensor):
        return value.to(dtype) if value.is_floating_point() and only in (None, value.dtype) else value
    if not isinstance(value, (dict, list, tuple)):
        return value
    parts = list(value.values() if isinstance(value, dict) else value)
    cast = [_cast(part, dtype, only) for part in parts]
    if all(new is old for new, old in zip(cast, parts)):
        return value
    if isinstance(value, dict):
        return dict(zip(value, cast))
    return getattr(value, "_make", type(value))(cast)


def _in_float(original: Function, output_dtype: Any, *args: Any, **kwargs: Any) -> Any:
    return _cast(original(*_cast(args, torch.float32), **_cast(kwargs, torch.float32)), output_dtype)


class _Scopes(threading.local):
    def __init__(self) -> None:
        self.open: List[Any] = []


_scopes = _Scopes()


def _has_always_call() -> bool:
    return versions.at_least("torch", "2.1")


def _enter_autocast(model: Any, inputs: Any) -> None:
    _scopes.open.append(torch.autocast(_DEVICE, dtype=torch.float16))
    _scopes.open[-1].__enter__()


def _leave_autocast(model: Any, inputs: Any, outputs: Any) -> Any:
    """The loss is computed outside, and so needs float32."""
    _scopes.open.pop().__exit__(None, None, None)
    return _cast(outputs, torch.float32, only=torch.float16)


def disable_casts() -> Any:
    return torch.autocast(_DEVICE, enabled=False) if _scopes.open else contextlib.nullcontext()


def float_function(function: Function) -> Function:
    @functools.wraps(function)
    def in_float(*args: Any, **kwargs: Any) -> Any:
        if _scopes.open:
            args, kwargs = _cast((args, kwargs), torch.float32, only=torch.float16)
        with disable_casts():
            return function(*args, **kwargs)

    return in_float
