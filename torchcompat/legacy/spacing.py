"""`linspace` and `logspace` with their old default."""

from typing import Any, Callable

from torchcompat import effects


def with_100_steps(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    if len(args) < 3 and "steps" not in kwargs:
        effects.note("linspace-steps")
        kwargs["steps"] = 100
    return original(*args, **kwargs)
