"""scikit-image's functions that moved, or whose parameters or defaults changed."""

import math
from typing import Any, Dict

import numpy as np

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy._signatures import parameters


def marching_cubes_lewiner(volume: Any, level: Any = None, *args: Any, **kwargs: Any) -> Any:
    from skimage.measure import marching_cubes

    kwargs.update(zip(("spacing", "gradient_direction", "step_size", "allow_degenerate", "use_classic", "mask"), args))
    method = "lorensen" if kwargs.pop("use_classic", False) else "lewiner"
    return marching_cubes(volume, level, method=method, **kwargs)


def label(original: Function, *args: Any, **kwargs: Any) -> Any:
    if "input" in kwargs:
        args = (kwargs.pop("input"),)
    if "neighbors" in kwargs:
        effects.note("skimage-signatures")
        kwargs = _with_connectivity(kwargs)
    return original(*args, **kwargs)


def label_by_position(original: Function, *args: Any, **kwargs: Any) -> Any:
    if not (args[1:] and args[1] in (4, 8)):
        return original(*args, **kwargs)
    effects.note("skimage-label-neighbors")
    kwargs.update(zip(("neighbors", "background", "return_num", "connectivity"), args[1:]))
    return original(args[0], **_with_connectivity(kwargs))


def _with_connectivity(options: Dict[str, Any]) -> Dict[str, Any]:
    """4 neighbours are those along one axis; 8 are all, which is the default."""
    if options.pop("neighbors") == 4:
        options["connectivity"] = 1
    return options


def label2rgb(original: Function, label: Any, *args: Any, **kwargs: Any) -> Any:
    if args[3:] or "bg_label" in kwargs:
        return original(label, *args, **kwargs)
    effects.note("skimage-defaults")
    return original(np.asarray(label).astype(np.int64), *args, **kwargs, bg_label=-1)


def peak_local_max(original: Function, image: Any, *args: Any, **kwargs: Any) -> Any:
    if "indices" not in kwargs or "indices" in parameters(original):
        return original(image, *args, **kwargs)
    effects.note("skimage-signatures")
    wants_indices = kwargs.pop("indices")
    peaks = original(image, *args, **kwargs)
    if wants_indices:
        return peaks
    mask = np.zeros(image.shape, bool)
    mask[tuple(peaks.T)] = True
    return mask


def in_place(original: Function, ar: Any, *args: Any, **kwargs: Any) -> Any:
    if args[2:]:
        args, kwargs["in_place"] = args[:2], args[2]
    if "in_place" in kwargs and "in_place" not in parameters(original):
        effects.note("skimage-signatures")
        if kwargs.pop("in_place"):
            kwargs["out"] = ar
    return original(ar, *args, **kwargs)


def with_exclusive_size(original: Function, ar: Any, size: Any = 64, *args: Any, **kwargs: Any) -> Any:
    size = kwargs.pop("min_size", kwargs.pop("area_threshold", size))
    kwargs.update(zip(("connectivity",), args))
    if "max_size" not in kwargs:
        effects.note("skimage-small-objects")
        kwargs["max_size"] = math.ceil(size) - 1
    return original(ar, **kwargs)


def rgb2gray(original: Function, rgb: Any, **kwargs: Any) -> Any:
    shape = np.shape(rgb)
    if kwargs or shape[-1:] == (3,) or not (len(shape) == 2 or shape[-1:] == (4,)):
        return original(rgb, **kwargs)
    effects.note("skimage-signatures")
    return np.ascontiguousarray(rgb) if len(shape) == 2 else original(rgb[..., :3])


def gray2rgb(original: Function, image: Any, **kwargs: Any) -> Any:
    if kwargs or np.ndim(image) != 3 or image.shape[2] not in (3, 4):
        return original(image, **kwargs)
    effects.note("skimage-defaults")
    return image


class _GlobalGenerator(np.random.Generator):
    """What `random_noise` asks of a generator, drawn from numpy's global one."""

    normal = staticmethod(np.random.normal)
    poisson = staticmethod(np.random.poisson)
    random = staticmethod(np.random.random_sample)


def random_noise(
    original: Function, image: Any, mode: str = "gaussian", seed: Any = None, *args: Any, **rest: Any
) -> Any:
    if "rng" in rest:
        return original(image, mode, **rest)
    effects.note("skimage-defaults")
    if seed is not None:
        np.random.seed(seed)
    return original(image, mode, _GlobalGenerator(np.random.PCG64(0)), *args, **rest)


def gaussian(original: Function, image: Any, *args: Any, **kwargs: Any) -> Any:
    is_unspecified = kwargs.get("multichannel") is None and "channel_axis" not in kwargs and len(args) < 5
    if is_unspecified and np.ndim(image) == 3 and image.shape[2] == 3:
        effects.note("skimage-gaussian-channels")
        kwargs["channel_axis"] = -1
    return original(image, *args, **kwargs)


def gaussian_of_volume(original: Function, image: Any, *args: Any, **kwargs: Any) -> Any:
    if kwargs.get("multichannel") is not False or np.shape(image)[2:] != (3,) or kwargs.get("output") is not None:
        return original(image, *args, **kwargs)
    effects.note("skimage-gaussian-volume")
    return original(image[..., None], *args, **{**kwargs, "multichannel": True})[..., 0]
