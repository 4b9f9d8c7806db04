"""Resampling by a windowed sinc, with the filters and the table of resampy 0.2, on which librosa relied."""

import functools
from typing import Any

import numba
import numpy as np
from scipy.signal.windows import kaiser

# The number of zero crossings, the window's beta, and the cutoff as a share of the Nyquist frequency.
FILTERS = {"kaiser_best": (64, 14.769656459379492, 0.9475937167399596), "kaiser_fast": (16, 8.555504641634386, 0.85)}
_STEPS = 512  # entries of the table between two zero crossings


@functools.lru_cache(maxsize=None)
def _table(name: str) -> Any:
    """The right half of the filter."""
    crossings, beta, cutoff = FILTERS[name]
    half = crossings * _STEPS
    return cutoff * np.sinc(cutoff * np.linspace(0, crossings, half + 1)) * kaiser(2 * half + 1, beta)[half:]


@numba.njit(nogil=True)  # type: ignore[untyped-decorator]
def _filter(wave: Any, out: Any, ratio: float, table: Any, slopes: Any) -> None:
    scale = min(1.0, ratio)
    stride, time = int(scale * _STEPS), 0.0
    for sample in range(len(out)):
        before = int(time)
        gap = scale * (time - before)
        for first, direction, available, distance in (
            (before, -1, before + 1, gap),
            (before + 1, 1, len(wave) - before - 1, scale - gap),
        ):
            entry = int(distance * _STEPS)
            between = distance * _STEPS - entry
            for tap in range(min(available, (len(table) - entry) // stride)):
                place = entry + tap * stride
                out[sample] += (table[place] + between * slopes[place]) * wave[first + direction * tap]
        time += 1 / ratio


def resample(waves: Any, ratio: float, name: str) -> Any:
    """Along the last axis."""
    table = _table(name) * min(1.0, ratio)
    slopes = np.diff(table, append=table[-1])
    out = np.zeros((*waves.shape[:-1], int(waves.shape[-1] * ratio)), waves.dtype)
    for channel in np.ndindex(waves.shape[:-1]):
        _filter(np.ascontiguousarray(waves[channel]), out[channel], ratio, table, slopes)
    return out
