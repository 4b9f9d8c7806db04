"""Whether two outcomes agree, and if not, the first thing that differs."""

import math
import numbers

ASPECTS = ("error", "type", "shape", "values", "inputs", "sharing", "generators", "gradients")


def compare(old, new, release):
    """None, or (aspect, detail). What the old release could not do, or did not do repeatably, is not compared."""
    if "error" in new or ("gradients" in old and "backward error" in new):
        return "error", new.get("error") or new["backward error"]
    # Comparisons gave uint8 then. They stay bool until arithmetic needs more.
    masks_were_bytes = release in ("1.0", "1.1")
    for part in ("result", "inputs", "sharing", "generators", "gradients"):
        if old.get(part) is not None:
            found = _difference(old[part], new[part], masks_were_bytes)
            if found:
                return found[0] if part == "result" else part, f"{found[1]} is now {found[2]}"
    return None


def _difference(old, new, masks_were_bytes):
    if isinstance(old, numbers.Real) and isinstance(new, numbers.Real):
        if isinstance(old, float) != isinstance(new, float):
            return "type", old, new
        return None if _is_close(old, new, 1e-4, 1e-7) else ("values", old, new)
    if type(old) is not type(new):
        return "type", _brief(old), _brief(new)
    if isinstance(old, tuple):
        return _array_difference(old, new, masks_were_bytes)
    if isinstance(old, dict):
        if list(old) != list(new):
            return "shape", list(old), list(new)
        old, new = list(old.values()), list(new.values())
    if isinstance(old, list):
        if len(old) != len(new):
            return "shape", f"{len(old)} items", len(new)
        return next(filter(None, (_difference(*pair, masks_were_bytes) for pair in zip(old, new))), None)
    return None if old == new else ("values", old, new)


def _array_difference(old, new, masks_were_bytes):
    (old_type, old_shape, old_values), (new_type, new_shape, new_values) = old, new
    if old_type != new_type and not (masks_were_bytes and old_type == new_type.replace("torch.bool", "torch.uint8")):
        return "type", old_type, new_type
    if old_shape != new_shape:
        return "shape", old_shape, new_shape
    tolerances = (1e-5, 1e-7) if "float64" in old_type else (1e-3, 1e-4) if "float" in old_type else (0, 0)
    if old_values != new_values:
        wrong = [pair for pair in zip(old_values, new_values) if not _is_close(*pair, *tolerances)]
        if wrong:
            return ("values", *(_numbers(side) for side in zip(*wrong[:3])))
    return None


def _is_close(old, new, relative, absolute):
    return old == new or (old != old and new != new) or math.isclose(old, new, rel_tol=relative, abs_tol=absolute)


def _numbers(values):
    return " ".join(f"{value:.7g}" for value in values)


def _brief(value):
    return value[0] if isinstance(value, tuple) else repr(value)[:40]
