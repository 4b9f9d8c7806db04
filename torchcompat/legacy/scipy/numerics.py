"""scipy's numerical functions that are gone, or whose arguments or results changed."""

from typing import Any, NamedTuple

import numpy as np

from torchcompat import effects
from torchcompat._typing import Function

_DEGREES = {"linear": 1, "cubic": 3, "quintic": 5}


def sqrtm(original: Function, A: Any, disp: Any = None, blocksize: Any = None) -> Any:
    root = original(A)
    if disp is not None or blocksize is not None:
        effects.note("scipy-sqrtm-disp")
    if disp is None or disp:
        return root
    return root, np.linalg.norm(root @ root - np.asarray(A)) ** 2 / np.linalg.norm(A)


def logm(original: Function, A: Any, disp: Any = None) -> Any:
    from scipy.linalg import expm

    logarithm = original(A)
    if disp is not None:
        effects.note("scipy-sqrtm-disp")
    if disp is None or disp:
        return logarithm
    return logarithm, np.linalg.norm(expm(logarithm) - np.asarray(A), 1) / np.linalg.norm(A, 1)


def simps(y: Any, x: Any = None, dx: Any = 1, axis: int = -1, even: str = "avg") -> Any:
    from scipy.integrate import simpson, trapezoid

    if x is not None:
        x = np.asarray(x) if np.ndim(x) == 1 else np.moveaxis(x, axis, -1)
    y = np.moveaxis(np.asarray(y), axis, -1)

    def area(rule: Function, part: slice) -> Any:
        return rule(y[..., part], x=None if x is None else x[..., part], dx=dx)

    if y.shape[-1] % 2:
        return area(simpson, slice(None))
    first = area(simpson, slice(-1)) + area(trapezoid, slice(-2, None))
    last = area(trapezoid, slice(2)) + area(simpson, slice(1, None))
    if even not in ("avg", "first", "last"):
        raise ValueError(f"even is 'avg', 'first' or 'last', not {even!r}")
    return first if even == "first" else last if even == "last" else (first + last) / 2


class interp2d:
    def __init__(
        self,
        x: Any,
        y: Any,
        z: Any,
        kind: str = "linear",
        copy: bool = True,
        bounds_error: bool = False,
        fill_value: Any = None,
    ) -> None:
        from scipy.interpolate import RectBivariateSpline, bisplrep

        x, y, z = np.asarray(x, float).ravel(), np.asarray(y, float).ravel(), np.asarray(z, float)
        degree = _DEGREES[kind]
        if z.size == len(x) * len(y):
            if z.ndim == 2 and z.shape != (len(y), len(x)):
                raise ValueError(f"z needs a row for each y and a column for each x, but has shape {z.shape}")
            across, down = np.argsort(x), np.argsort(y)
            grid = (z.T if z.ndim == 2 else z.reshape(len(x), len(y)))[across][:, down]
            self.tck = (*RectBivariateSpline(x[across], y[down], grid, kx=degree, ky=degree).tck, degree, degree)
        else:
            self.tck = bisplrep(x, y, z.ravel(), kx=degree, ky=degree, s=0.0)
        self.x_min, self.x_max, self.y_min, self.y_max = x.min(), x.max(), y.min(), y.max()
        self.bounds_error, self.fill_value = bounds_error, fill_value

    def __call__(self, x: Any, y: Any, dx: int = 0, dy: int = 0, assume_sorted: bool = False) -> Any:
        from scipy.interpolate import bisplev

        x, y = np.sort(np.atleast_1d(x)), np.sort(np.atleast_1d(y))
        is_outside = np.logical_or.outer((y < self.y_min) | (y > self.y_max), (x < self.x_min) | (x > self.x_max))
        if self.bounds_error and is_outside.any():
            raise ValueError(f"x must lie in {self.x_min, self.x_max} and y in {self.y_min, self.y_max}")
        z = np.array(bisplev(x, y, self.tck, dx, dy)).reshape(len(x), len(y)).T.copy()
        if self.fill_value is not None:
            z[is_outside] = self.fill_value
        return z[0] if len(z) == 1 else z


def mode(original: Function, a: Any, axis: Any = 0, *args: Any, **kwargs: Any) -> Any:
    if args[1:] or "keepdims" in kwargs:
        return original(a, axis, *args, **kwargs)
    effects.note("scipy-mode")
    return original(np.ravel(a) if axis is None else a, axis or 0, *args, **kwargs, keepdims=True)


def squeeze_vectors(original: Function, u: Any, v: Any, *args: Any, **kwargs: Any) -> Any:
    vectors = [np.atleast_1d(np.asarray(each).squeeze()) for each in (u, v)]
    if max(np.ndim(u), np.ndim(v)) > 1 and all(each.ndim == 1 for each in vectors):
        effects.note("scipy-distance-rows")
        u, v = vectors
    return original(u, v, *args, **kwargs)


def kstest(original: Function, rvs: Any, cdf: Any, *args: Any, **kwargs: Any) -> Any:
    from scipy.stats import norm

    if isinstance(cdf, str) and cdf == "norm" and len(args[0] if args else kwargs.get("args", ())):
        effects.note("scipy-kstest-args")
        cdf = norm.cdf
    return original(rvs, cdf, *args, **kwargs)


class ChiSquare(NamedTuple):
    statistic: Any
    pvalue: Any


def chisquare(original: Function, f_obs: Any, f_exp: Any = None, ddof: Any = 0, axis: Any = 0, **kwargs: Any) -> Any:
    from scipy.stats import chi2

    try:
        return original(f_obs, f_exp, ddof, axis, **kwargs)
    except ValueError as error:
        if kwargs or "sum of the observed frequencies" not in str(error):
            raise
    effects.note("scipy-chisquare-sums")
    terms = (np.asarray(f_obs, float) - np.asarray(f_exp)) ** 2 / np.asarray(f_exp)
    statistic = terms.sum(axis)
    return ChiSquare(statistic, chi2.sf(statistic, np.size(terms, axis) - 1 - np.asarray(ddof)))
