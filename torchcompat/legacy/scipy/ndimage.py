"""How `scipy.ndimage` interpolated at an image's border."""

from typing import Any

import numpy as np

from torchcompat import effects
from torchcompat._typing import Function


def with_old_border(name: str, order_at: int) -> Function:
    def wrapper(original: Function, *args: Any, **kwargs: Any) -> Any:
        options = dict(zip(("order", "mode", "cval", "prefilter"), args[order_at:]), **kwargs)
        mode, leading = options.get("mode"), list(args[:order_at])
        is_changed = mode == "reflect" or (mode == "nearest" and options.get("order", 3) > 1)
        if not is_changed or options.get("grid_mode"):
            return original(*args, **kwargs)
        if name == "map_coordinates":
            image = leading.pop(0) if leading else options.pop("input")
            positions = leading.pop(0) if leading else options.pop("coordinates")
            leading[:0] = (
                image,
                [_moved(np.asarray(row, float), size, mode) for row, size in zip(positions, np.shape(image))],
            )
        elif name != "zoom":  # whose positions all lie inside
            effects.note_inexact(
                f"ndimage.{name} with the mode {mode!r} gives other values at the border since scipy 1.6"
            )
            return original(*args, **kwargs)
        effects.note("scipy-ndimage-border")
        return original(*leading, **{**options, "mode": "mirror"})

    return wrapper


def _moved(positions: Any, size: int, mode: Any) -> Any:
    if mode == "nearest" or size == 1:
        return positions.clip(0, size - 1)
    folded = np.fmod(positions, 2 * size)
    below = np.where(folded < -size, folded + 2 * size, -folded - 1)
    return np.where(positions < 0, below, np.where(folded >= size, 2 * size - folded - 1, folded))
