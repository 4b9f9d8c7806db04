"""All that differs between two outcomes of a call, in one line that does not depend on the processor."""

import math
import numbers
import re

_PARTS = ("result", "inputs", "sharing", "generators", "gradients")
_LONGEST_ERROR = 110
# LAPACK may give a vector or its negative, and MKL's choice depends on the processor.
_HAS_FREE_SIGNS = re.compile(r"\b(eig|symeig|svd|svd_lowrank|pca_lowrank)\(")
_IS_UNINITIALISED = re.compile(r"\b(empty|new_empty|empty_like)\(")  # as bools, such memory looks the same each time


def compare(call, old, new, release):
    """Empty if they agree. What the old release could not do, or did not do repeatably, is not compared."""
    if "error" in new:
        return new["error"][:_LONGEST_ERROR].strip()
    # Comparisons gave uint8 then. They stay bool until arithmetic needs more.
    masks_were_bytes = release.startswith("0.") or release in ("1.0", "1.1")
    if _HAS_FREE_SIGNS.search(call) and any(_differences(old.get("result"), new["result"], masks_were_bytes)):
        old, new = ({**side, "result": _mapped(abs, side.get("result")), "gradients": None} for side in (old, new))
    if release == "0.3.1":  # the new side's inputs are plain tensors, so it has no Variable's shapes to give back
        old, new = ({part: _without_least_shapes(value) for part, value in side.items()} for side in (old, new))
    if "pca_lowrank(" in call:  # a centred square matrix is singular, and its gradient is mostly rounding
        old = {**old, "gradients": None}
    if _IS_UNINITIALISED.search(call):
        parts = ("result", "inputs") if "out=" in call else ("result",)
        old, new = ({**side, **{part: _mapped(lambda _: 0, side.get(part)) for part in parts}} for side in (old, new))
    found = {}  # each description, and the parts that it is of
    for part in _PARTS:
        if old.get(part) is None:
            continue
        if part == "gradients" and "backward error" in new:
            found[new["backward error"][:_LONGEST_ERROR].strip()] = ["backward"]
            continue
        differences = list(_differences(old[part], new[part], masks_were_bytes))
        of_values = [text for is_of_values, text in differences if is_of_values]
        texts = list(dict.fromkeys(text for is_of_values, text in differences if not is_of_values))
        if of_values:
            texts.append(f"{of_values[0]} (checksum {checksum(new[part]):.3f})")
        if texts:
            found.setdefault(", ".join(texts), []).append(part)
    return "; ".join(f"{' and '.join(parts)}: {text}" for text, parts in found.items())


def _differences(old, new, masks_were_bytes):
    """Pairs: whether the difference is one of values, and its description."""
    if isinstance(old, numbers.Real) and isinstance(new, numbers.Real):
        if isinstance(old, float) != isinstance(new, float):
            yield False, _change(type(old).__name__, type(new).__name__)
        if not _is_close(old, new, 1e-4, 1e-7):
            yield True, _change(old, new)
    elif type(old) is not type(new):
        yield False, _change(_kind(old), _kind(new))
        yield True, "other values"
    elif isinstance(old, tuple):
        yield from _array_differences(old, new, masks_were_bytes)
    elif isinstance(old, (dict, list)):
        if isinstance(old, dict) and list(old) != list(new):
            yield True, _change(f"keys {sorted(set(old) - set(new))}", sorted(set(new) - set(old)))
        elif len(old) != len(new):
            yield True, _change(f"{len(old)} items", len(new))
        else:
            for key in old if isinstance(old, dict) else range(len(old)):
                yield from _differences(old[key], new[key], masks_were_bytes)
    elif old != new:
        yield False, _change(old, new)


def _array_differences(old, new, masks_were_bytes):
    (old_type, old_shape, old_values), (new_type, new_shape, new_values) = old, new
    if old_type != new_type and not (masks_were_bytes and old_type == new_type.replace("torch.bool", "torch.uint8")):
        yield False, _change(old_type, new_type)
    if old_shape != new_shape:
        yield False, _change(old_shape, new_shape)
    types = old_type + new_type
    tolerances = (1e-5, 1e-7) if types.count("float64") == 2 else (1e-3, 1e-4) if "float" in types else (0, 0)
    if len(old_values) != len(new_values):
        yield True, "other values"
    elif old_values != new_values:
        wrong = (pair for pair in zip(old_values, new_values) if not _is_close(*pair, *tolerances))
        yield from ((True, _change(*pair)) for pair in wrong)


def _is_close(old, new, relative, absolute):
    return old == new or (old != old and new != new) or math.isclose(old, new, rel_tol=relative, abs_tol=absolute)


def _change(old, new):
    return " is now ".join(f"{side:.4g}" if isinstance(side, float) else str(side) for side in (old, new))


def _kind(value):
    return value[0] if isinstance(value, tuple) else type(value).__name__


def _mapped(function, value):
    if isinstance(value, tuple):
        return (*value[:2], list(map(function, value[2])))
    return [_mapped(function, item) for item in value] if isinstance(value, list) else value


def _without_least_shapes(value):
    """torch 0.3 gave one element one dimension, and an empty tensor none."""
    if isinstance(value, tuple):
        return (value[0], (), value[2]) if value[1] == (1,) or not value[2] else value
    return [_without_least_shapes(item) for item in value] if isinstance(value, list) else value


def checksum(part):
    """Changes with any of the values, and with their order. Unlike a hash, it hardly changes with their rounding."""
    return sum((1 + index * 0.618 % 1) * _bounded(number) for index, number in enumerate(_numbers(part)))


def _bounded(number):
    return math.asinh(number) if math.isfinite(number) else 101 if number != number else math.copysign(97, number)


def _numbers(value):
    if isinstance(value, numbers.Real):
        yield value
    elif isinstance(value, tuple):
        yield from value[2]
    elif isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _numbers(item)
