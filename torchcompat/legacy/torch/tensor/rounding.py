"""Which way `round` takes a half."""

from typing import Any

from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import is_opaque, may_matter


def round_away(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    if is_opaque(input) or not input.is_floating_point() or input.is_sparse or args or "decimals" in kwargs:
        return original(input, *args, **kwargs)
    values = input.detach()
    is_half, away = values.frac().abs() == 0.5, values + values.sign() / 2
    result = original(input, **kwargs)
    if may_matter(is_half & (result != away), "round-half"):
        result.data.copy_(away.where(is_half, result.data))
    return result
