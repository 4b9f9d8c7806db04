"""What people imported from a module that numpy built for its own tests."""

from typing import Any

import numpy as np

__all__ = ["inner1d", "matrix_multiply"]

matrix_multiply = np.matmul


def inner1d(a: Any, b: Any) -> Any:
    return np.einsum("...i,...i->...", a, b)
