"""Calls that scikit-learn no longer takes."""

from typing import Any

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy._signatures import parameters


def folds(original: Function, self: Any, *args: Any, **kwargs: Any) -> None:
    if not (args[1:] or kwargs.get("shuffle")) and kwargs.pop("random_state", None) is not None:
        effects.note("sklearn-signatures")
    original(self, *args, **kwargs)


def mean_squared_error(original: Function, *args: Any, **kwargs: Any) -> Any:
    if "squared" in kwargs and "squared" not in parameters(original):
        effects.note("sklearn-signatures")
        if not kwargs.pop("squared"):
            from sklearn.metrics import root_mean_squared_error

            return root_mean_squared_error(*args, **kwargs)
    return original(*args, **kwargs)
