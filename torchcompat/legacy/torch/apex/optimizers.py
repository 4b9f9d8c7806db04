"""apex's optimizers. They keep its names for their state, so that its checkpoints resume."""

from typing import Any, Dict, List, Optional, Tuple

import torch
from torch.optim import Optimizer

from torchcompat import context
from torchcompat._typing import Function
from torchcompat.versions import release

Tensor = Any
Group = Dict[str, Any]


class _Fused(Optimizer):
    """As apex's kernels did, it computes in float32 whatever the parameters' dtype."""

    def __init__(self, params: Any, defaults: Group, amsgrad: bool = False, **options: Any) -> None:
        if amsgrad:
            raise RuntimeError(f"{type(self).__name__} has no AMSGrad variant")
        super().__init__(params, defaults)
        self._options = options

    def __getstate__(self) -> Dict[str, Any]:
        return {**super().__getstate__(), "_options": self._options}

    def zero_grad(self, set_to_none: Optional[bool] = None) -> None:
        _zero_grad(self, self._options["set_grad_none"] if set_to_none is None else set_to_none)

    def step(self, closure: Optional[Function] = None) -> Any:
        loss = closure() if closure else None
        with torch.no_grad():
            self._begin_step()
            for group in self.param_groups:
                group["step"] = group.get("step", 0) + 1
                for index, parameter in enumerate(_with_gradients(group)):
                    change = self._change(group, index, parameter, parameter.float(), parameter.grad.float())
                    parameter.data.copy_(parameter.float() - group["lr"] * change)
        return loss

    def _begin_step(self) -> None:
        pass

    def _change(self, group: Group, index: int, parameter: Tensor, weight: Tensor, grad: Tensor) -> Tensor:
        """What the learning rate multiplies."""
        raise NotImplementedError

    def _accumulate(self, parameter: Tensor, name: str, decay: float, addend: Tensor) -> Tensor:
        state = self.state[parameter]
        total = state[name].float() * decay + addend if name in state else addend.clone()
        state[name] = total.to(parameter.dtype)
        return total

    def _running_means(self, group: Group, parameter: Tensor, grad: Tensor) -> Tuple[Tensor, Tensor]:
        """Of the gradient, and of its square."""
        beta1, beta2 = group["betas"]
        mean = self._accumulate(parameter, "exp_avg", beta1, _share(group) * grad)
        return mean, self._accumulate(parameter, "exp_avg_sq", beta2, (1 - beta2) * grad * grad)

    def _adam(self, group: Group, parameter: Tensor, weight: Tensor, grad: Tensor) -> Tensor:
        first, second = _corrections(group, group["step"])
        decay, is_decoupled = group["weight_decay"] * weight, self._options["adam_w_mode"]
        mean, square = self._running_means(group, parameter, grad if is_decoupled else grad + decay)
        change = mean / first / ((square / second).sqrt() + group["eps"])
        return change + decay if is_decoupled else change


def _with_gradients(group: Group) -> List[Tensor]:
    return [parameter for parameter in group["params"] if parameter.grad is not None]


def _zero_grad(optimizer: Any, to_none: bool) -> None:
    for parameter in (each for group in optimizer.param_groups for each in _with_gradients(group)):
        parameter.grad = None if to_none else parameter.grad.detach().zero_()


def _corrections(group: Group, step: int) -> List[float]:
    return [1 - beta**step if group["bias_correction"] else 1.0 for beta in group["betas"]]


def _share(group: Group) -> float:
    """That of the gradient in its running mean."""
    return float(1 - group["betas"][0] if group.get("grad_averaging", True) else 1)


class FusedAdam(_Fused):
    """It was rewritten in August 2019. The keywords tell which form is meant, or else the age of the project."""

    def __init__(
        self,
        params: Any,
        lr: float = 1e-3,
        bias_correction: bool = True,
        betas: Tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        adam_w_mode: Optional[bool] = None,
        weight_decay: float = 0.0,
        amsgrad: bool = False,
        set_grad_none: Optional[bool] = None,
        *,
        eps_inside_sqrt: Optional[bool] = None,
        max_grad_norm: Optional[float] = None,  # only `FP16_Optimizer` made it clip
    ) -> None:
        is_early = release(context.written_for() or "2.0") < (1, 2, 0) and (adam_w_mode, set_grad_none) == (None, None)
        is_early = is_early or (eps_inside_sqrt, max_grad_norm) != (None, None)
        super().__init__(
            params,
            {"lr": lr, "bias_correction": bias_correction, "betas": betas, "eps": eps, "weight_decay": weight_decay},
            amsgrad,
            adam_w_mode=adam_w_mode is None or adam_w_mode,
            set_grad_none=not is_early if set_grad_none is None else set_grad_none,
            is_early=is_early,
            eps_inside_sqrt=eps_inside_sqrt,
        )

    def _change(self, group: Group, index: int, parameter: Tensor, weight: Tensor, grad: Tensor) -> Tensor:
        if not self._options["is_early"]:
            return self._adam(group, parameter, weight, grad)
        step = self.state[parameter]["step"] = self.state[parameter].get("step", 0) + 1
        (first, second), eps = _corrections(group, step), group["eps"]
        mean, square = self._running_means(group, parameter, grad)
        spread = (square + eps).sqrt() if self._options["eps_inside_sqrt"] else square.sqrt() + eps
        return (mean / spread + group["weight_decay"] * weight) * (second**0.5 / first)


class FusedLAMB(_Fused):
    def __init__(
        self,
        params: Any,
        lr: float = 1e-3,
        bias_correction: bool = True,
        betas: Tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-6,
        weight_decay: float = 0.01,
        amsgrad: bool = False,
        adam_w_mode: bool = True,
        grad_averaging: bool = True,
        set_grad_none: bool = True,
        max_grad_norm: float = 1.0,
        use_nvlamb: bool = False,
    ) -> None:
        defaults = {"lr": lr, "bias_correction": bias_correction, "betas": betas, "eps": eps}
        defaults.update(weight_decay=weight_decay, grad_averaging=grad_averaging, max_grad_norm=max_grad_norm)
        super().__init__(
            params, defaults, amsgrad, adam_w_mode=adam_w_mode, set_grad_none=set_grad_none, use_nvlamb=use_nvlamb
        )

    def _begin_step(self) -> None:
        norms = [each.grad.float().norm() for group in self.param_groups for each in _with_gradients(group)]
        if norms:
            self._clipping = (torch.stack(norms).norm() / self.defaults["max_grad_norm"]).clamp(min=1)

    def _change(self, group: Group, index: int, parameter: Tensor, weight: Tensor, grad: Tensor) -> Tensor:
        change = self._adam(group, parameter, weight, grad / self._clipping)
        if not (self._options["use_nvlamb"] or group["weight_decay"]):
            return change
        size, length = weight.norm(), change.norm()
        return torch.where(torch.min(size, length) > 0, change * (size / length), change)


class FusedNovoGrad(_Fused):
    def __init__(
        self,
        params: Any,
        lr: float = 1e-3,
        bias_correction: bool = True,
        betas: Tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0.0,
        amsgrad: bool = False,
        reg_inside_moment: bool = False,
        grad_averaging: bool = True,
        norm_type: int = 2,
        init_zero: bool = False,
        set_grad_none: bool = True,
    ) -> None:
        if norm_type not in (0, 2):
            raise RuntimeError(f"norm_type must be 2, or 0 for the largest value, and not {norm_type}")
        defaults = {"lr": lr, "bias_correction": bias_correction, "betas": betas, "eps": eps, "init_zero": init_zero}
        defaults.update(weight_decay=weight_decay, grad_averaging=grad_averaging, norm_type=norm_type)
        super().__init__(params, defaults, amsgrad, reg_inside_moment=reg_inside_moment, set_grad_none=set_grad_none)

    def _begin_step(self) -> None:
        """A group holds its running norms as two vectors. The first was for parameters in half precision."""
        for group in filter(_with_gradients, self.param_groups):
            grads, beta = [each.grad.float() for each in _with_gradients(group)], group["betas"][1]
            norms = torch.stack([grad.norm() if group["norm_type"] else grad.abs().max() for grad in grads])
            earlier = group["exp_avg_sq"][1].to(norms) if "exp_avg_sq" in group else norms * (not group["init_zero"])
            power = group["norm_type"] or 1
            group["exp_avg_sq"] = [norms[:0], (beta * earlier**power + (1 - beta) * norms**power) ** (1 / power)]

    def _change(self, group: Group, index: int, parameter: Tensor, weight: Tensor, grad: Tensor) -> Tensor:
        (first, second), decay = _corrections(group, group["step"]), group["weight_decay"] * weight
        spread, beta = group["exp_avg_sq"][1][index] / second**0.5 + group["eps"], group["betas"][0]
        if self._options["reg_inside_moment"]:
            return self._accumulate(parameter, "exp_avg", beta, _share(group) * (grad / spread + decay)) / first
        return self._accumulate(parameter, "exp_avg", beta, _share(group) * grad) / first / spread + decay


class FusedSGD(_Fused):
    def __init__(
        self,
        params: Any,
        lr: Optional[float] = None,  # each group may have its own
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float = 0,
        nesterov: bool = False,
        wd_after_momentum: bool = False,
        materialize_master_grads: bool = True,
        set_grad_none: bool = False,
    ) -> None:
        defaults = {"lr": lr, "momentum": momentum, "dampening": dampening}
        defaults.update(weight_decay=weight_decay, nesterov=nesterov)
        super().__init__(params, defaults, wd_after_momentum=wd_after_momentum, set_grad_none=set_grad_none)

    def _change(self, group: Group, index: int, parameter: Tensor, weight: Tensor, grad: Tensor) -> Tensor:
        decay, momentum, is_late = group["weight_decay"] * weight, group["momentum"], self._options["wd_after_momentum"]
        change = grad if is_late else grad + decay
        if momentum:
            share = 1 - group["dampening"] if "momentum_buffer" in self.state[parameter] else 1
            velocity = self._accumulate(parameter, "momentum_buffer", momentum, share * change)
            change = change + momentum * velocity if group["nesterov"] else velocity
        return change + decay if is_late else change


class FusedAdagrad(_Fused):
    def __init__(
        self,
        params: Any,
        lr: float = 1e-2,
        eps: float = 1e-10,
        weight_decay: float = 0.0,
        set_grad_none: bool = True,
        adagrad_w_mode: bool = False,
    ) -> None:
        defaults = {"lr": lr, "eps": eps, "weight_decay": weight_decay}
        super().__init__(params, defaults, adagrad_w_mode=adagrad_w_mode, set_grad_none=set_grad_none)

    def _change(self, group: Group, index: int, parameter: Tensor, weight: Tensor, grad: Tensor) -> Tensor:
        decay, is_decoupled = group["weight_decay"] * weight, self._options["adagrad_w_mode"]
        grad = grad if is_decoupled else grad + decay
        change = grad / (self._accumulate(parameter, "sum", 1, grad * grad).sqrt() + group["eps"])
        return change + decay if is_decoupled else change


class LARC:
    """Another optimizer, with each layer's gradient scaled to the size of its weights."""

    def __init__(self, optimizer: Any, trust_coefficient: float = 0.02, clip: bool = True, eps: float = 1e-8) -> None:
        self.optim, self.trust_coefficient, self.clip, self.eps = optimizer, trust_coefficient, clip, eps

    def __getattr__(self, name: str) -> Any:
        if name not in ("state", "param_groups", "state_dict", "load_state_dict", "add_param_group"):
            raise AttributeError(f"'LARC' object has no attribute {name!r}")
        return getattr(self.optim, name)

    def zero_grad(self) -> None:
        _zero_grad(self.optim, isinstance(self.optim, _Fused) and self.optim._options["set_grad_none"])

    def step(self) -> None:
        decays = [group.get("weight_decay", 0) for group in self.param_groups]
        for group, decay in zip(self.param_groups, decays):
            group["weight_decay"] = 0
            for parameter in _with_gradients(group):
                weight, grad = parameter.data, parameter.grad.data
                size, length = weight.norm(), grad.norm()
                rate = self.trust_coefficient * size / (length + size * decay + self.eps)
                rate = (rate / group["lr"]).clamp(max=1) if self.clip else rate
                grad.copy_(torch.where(torch.min(size, length) > 0, (grad + decay * weight) * rate, grad))
        self.optim.step()
        for group, decay in zip(self.param_groups, decays):
            group["weight_decay"] = decay
