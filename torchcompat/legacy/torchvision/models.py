"""torchvision's layers with their old defaults."""

from typing import Any

from torchcompat import effects
from torchcompat._typing import Function


def init_frozen(original: Function, self: Any, *args: Any, **kwargs: Any) -> None:
    if "n" in kwargs:
        kwargs["num_features"] = kwargs.pop("n")
    if len(args) < 2 and "eps" not in kwargs:
        effects.note("torchvision-frozen-epsilon")
        kwargs["eps"] = 0.0
    original(self, *args, **kwargs)
