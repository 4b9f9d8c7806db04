"""torchvision's random transforms, drawing from Python's `random` as they used to."""

import functools
import math
import numbers
import random
from typing import Any, Callable, List, Optional, Sequence, Tuple

import torch
from torchvision import transforms
from torchvision.transforms import functional

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torchvision._caller import drops_result

Box = Tuple[int, int, int, int]  # top, left, height, width
Placing = Callable[[int, int, int, int], Box]
Range = Optional[Sequence[float]]

_ATTEMPTS = 10
_ADJUSTMENTS = ("brightness", "contrast", "saturation", "hue")


def flip_horizontally(original: Function, self: Any, img: Any) -> Any:
    effects.note("torchvision-random-flips")
    return functional.hflip(img) if random.random() < self.p else img


def flip_vertically(original: Function, self: Any, img: Any) -> Any:
    effects.note("torchvision-random-flips")
    return functional.vflip(img) if random.random() < self.p else img


def apply(original: Function, self: Any, img: Any) -> Any:
    effects.note("torchvision-random-transforms")
    if random.random() <= self.p:
        for transform in self.transforms:
            img = transform(img)
    return img


def apply_one(original: Function, self: Any, *args: Any) -> Any:
    if self.p is not None:
        return original(self, *args)
    effects.note("torchvision-random-choice")
    return random.choice(self.transforms)(*args)


def turn_grey(original: Function, self: Any, img: Any) -> Any:
    effects.note("torchvision-random-transforms")
    if random.random() >= self.p:
        return img
    is_grey = img.shape[-3] == 1 if isinstance(img, torch.Tensor) else img.mode == "L"
    return functional.rgb_to_grayscale(img, 1 if is_grey else 3)


def choose_angle(original: Function, degrees: Sequence[float]) -> float:
    effects.note("torchvision-random-transforms")
    return random.uniform(degrees[0], degrees[1])


def choose_crop(original: Function, img: Any, output_size: Sequence[int]) -> Any:
    return _crop(original, img, output_size, _place, "torchvision-random-transforms")


def choose_crop_left_first(original: Function, img: Any, output_size: Sequence[int]) -> Any:
    return _crop(original, img, output_size, _place_left_first, "torchvision-crop-order")


def _crop(original: Function, img: Any, output_size: Sequence[int], place: Placing, break_id: str) -> Any:
    height, width = _size(img)
    rows, columns = output_size
    if rows > height or columns > width or (rows, columns) == (height, width):
        return original(img, output_size)  # an error, or nothing to choose
    effects.note(break_id)
    return place(rows, columns, height, width)


def choose_resized_crop(original: Function, img: Any, scale: Sequence[float], ratio: Sequence[float]) -> Box:
    effects.note("torchvision-random-transforms")
    height, width = _size(img)
    for _ in range(_ATTEMPTS):
        area = random.uniform(*scale) * (height * width)
        aspect = math.exp(random.uniform(*map(math.log, ratio)))
        rows, columns = round(math.sqrt(area / aspect)), round(math.sqrt(area * aspect))
        if 0 < rows <= height and 0 < columns <= width:
            return _place(rows, columns, height, width)
    # The largest central crop whose shape is allowed.
    rows, columns = min(height, round(width / min(ratio))), min(width, round(height * max(ratio)))
    return (height - rows) // 2, (width - columns) // 2, rows, columns


def choose_turned_crop(original: Function, img: Any, scale: Sequence[float], ratio: Sequence[float]) -> Box:
    effects.note("torchvision-crop-aspect")
    return _turned_crop(img, scale, ratio, _place, turns_freely=False)


def choose_freely_turned_crop(original: Function, img: Any, scale: Sequence[float], ratio: Sequence[float]) -> Box:
    effects.note("torchvision-crop-turn")
    return _turned_crop(img, scale, ratio, _place, turns_freely=True)


def choose_turned_crop_left_first(original: Function, img: Any, scale: Sequence[float], ratio: Sequence[float]) -> Box:
    effects.note("torchvision-crop-order")
    return _turned_crop(img, scale, ratio, _place_left_first, turns_freely=True)


def _turned_crop(img: Any, scale: Sequence[float], ratio: Sequence[float], place: Placing, turns_freely: bool) -> Box:
    height, width = _size(img)
    for _ in range(_ATTEMPTS):
        area, aspect = random.uniform(*scale) * (height * width), random.uniform(*ratio)
        rows, columns = round(math.sqrt(area / aspect)), round(math.sqrt(area * aspect))
        if random.random() < 0.5 and (turns_freely or min(ratio) <= rows / columns <= max(ratio)):
            rows, columns = columns, rows
        if rows <= height and columns <= width:
            return place(rows, columns, height, width)
    side = min(height, width)
    return (height - side) // 2, (width - side) // 2, side, side


# Warps


def init_affine_with_two_shears(original: Function, self: Any, *args: Any, **kwargs: Any) -> None:
    """A pair of numbers was filled up with an empty range for the vertical shear. A single number was not."""
    original(self, *args, **kwargs)
    shear = args[3] if len(args) > 3 else kwargs.get("shear")
    if isinstance(shear, (list, tuple)) and len(shear) == 2:
        self.shear = [*self.shear, 0.0, 0.0]


def choose_affine(
    original: Function, degrees: Sequence[float], translate: Range, scale_ranges: Range, shears: Range, img_size: Any
) -> Any:
    effects.note("torchvision-random-transforms")
    angle, shift = random.uniform(*degrees), [0, 0]
    if translate is not None:
        shift = [round(random.uniform(-share * side, share * side)) for share, side in zip(translate, img_size)]
    scale = 1.0 if scale_ranges is None else random.uniform(*scale_ranges)
    if shears is None:
        return angle, tuple(shift), scale, 0.0
    return angle, tuple(shift), scale, [random.uniform(*shears[:2]), random.uniform(*shears[2:]) if shears[2:] else 0.0]


def choose_affine_with_one_shear(
    original: Function, degrees: Sequence[float], translate: Range, scale_ranges: Range, shears: Range, img_size: Any
) -> Any:
    if shears is None or any(shears[2:]):
        return original(degrees, translate, scale_ranges, shears, img_size)
    effects.note("torchvision-shear-draws")
    *others, shear = original(degrees, translate, scale_ranges, shears[:2], img_size)
    return (*others, shear[0])


def distort(original: Function, self: Any, img: Any) -> Any:
    effects.note("torchvision-random-transforms")
    if random.random() >= self.p:
        return img
    height, width = _size(img)
    corners = self.get_params(width, height, self.distortion_scale)
    return functional.perspective(img, *corners, self.interpolation, self.fill)


def choose_corners(original: Function, width: int, height: int, distortion_scale: float) -> Any:
    def moved_inwards(position: int, side: int) -> int:
        reach = int(distortion_scale * (side // 2))
        return random.randint(position - reach, position) if position else random.randint(0, reach)

    effects.note("torchvision-random-transforms")
    corners = [(0, 0), (width - 1, 0), (width - 1, height - 1), (0, height - 1)]
    return corners, [(moved_inwards(x, width), moved_inwards(y, height)) for x, y in corners]


# Erasing


def erase(original: Function, self: Any, img: Any) -> Any:
    effects.note("torchvision-random-transforms")
    if random.random() >= self.p:
        return img
    return functional.erase(img, *self.get_params(img, self.scale, self.ratio, self.value), self.inplace)


def choose_erasure(original: Function, img: Any, scale: Sequence[float], ratio: Sequence[float], value: Any = 0) -> Any:
    effects.note("torchvision-random-transforms")
    size = _erased_size(img, scale, ratio, random.uniform)
    if size is None:
        return (0, 0, *_size(img), img)
    return (*_place(*size, *_size(img)), _filling(img, size, value))


def choose_erasure_by_torch(
    original: Function, img: Any, scale: Sequence[float], ratio: Sequence[float], value: Any = None
) -> Any:
    effects.note("torchvision-erasing-aspect")
    size = _erased_size(img, scale, ratio, _torch_uniform)
    if size is None:
        return (0, 0, *_size(img), img)
    filling = _filling(img, size, value)
    corner = [int(torch.randint(side - part + 1, (1,), device="cpu")) for side, part in zip(_size(img), size)]
    return (*corner, *size, filling)


def _erased_size(
    img: Any, scale: Sequence[float], ratio: Sequence[float], uniform: Callable[..., float]
) -> Optional[Tuple[int, int]]:
    height, width = _size(img)
    for _ in range(_ATTEMPTS):
        area, aspect = uniform(*scale) * (height * width), uniform(*ratio)
        rows, columns = round(math.sqrt(area * aspect)), round(math.sqrt(area / aspect))
        if rows < height and columns < width:
            return rows, columns
    return None


def _filling(img: Any, size: Tuple[int, int], value: Any) -> Any:
    if isinstance(value, numbers.Number):
        return value
    if value is None or isinstance(value, str):  # the noise came from the CPU's generator, wherever the image was
        return torch.empty(img.shape[-3], *size, dtype=torch.float32, device="cpu").normal_().to(img.device)
    return torch.tensor(value, dtype=torch.float32, device=img.device).view(-1, 1, 1)


# Colours


def jitter(original: Function, self: Any, img: Any) -> Any:
    effects.note("torchvision-color-jitter")
    ranges = [getattr(self, name) for name in _ADJUSTMENTS]
    is_overridden = self.get_params is not transforms.ColorJitter.get_params
    return (self.get_params(*ranges) if is_overridden else _draw_jitter(*ranges))(img)


def jitter_by_torch(original: Function, self: Any, img: Any) -> Any:
    effects.note("torchvision-jitter-draws")
    for index in torch.randperm(len(_ADJUSTMENTS), device="cpu").tolist():
        limits = getattr(self, _ADJUSTMENTS[index])
        if limits is not None:
            img = _adjust(_ADJUSTMENTS[index], _torch_uniform(*limits), img)
    return img


def choose_jitter(original: Function, *args: Any, **kwargs: Any) -> Any:
    effects.note("torchvision-jitter-draws")
    return _draw_jitter(*args, **kwargs)


def skip_probe(original: Function, *args: Any, **kwargs: Any) -> Any:
    if any(isinstance(value, (list, tuple)) for value in (*args, *kwargs.values())) and drops_result():
        effects.note("torchvision-jitter-probe")
        return None
    return original(*args, **kwargs)


def choose_callable_jitter(original: Function, brightness: Any, contrast: Any, saturation: Any, hue: Any) -> Any:
    ranges = [brightness, contrast, saturation, hue]
    if all(isinstance(value, numbers.Real) for value in ranges):
        effects.note("torchvision-jitter-params")
        ranges = [(max(0, 1 - value), 1 + value) if value > 0 else None for value in ranges[:3]]
        ranges.append((-hue, hue) if hue > 0 else None)
    chosen = original(*ranges)
    return chosen if callable(chosen) else _Jitter(chosen)


class _Jitter(Tuple[Any, ...]):
    """Today's order and factors, which can also be applied as the old transform was."""

    def __call__(self, img: Any) -> Any:
        effects.note("torchvision-jitter-params")
        order, *factors = self
        for index in order.tolist():
            if factors[index] is not None:
                img = _adjust(_ADJUSTMENTS[index], factors[index], img)
        return img

    def __reduce__(self) -> Any:
        return tuple, (tuple(self),)


def _draw_jitter(brightness: Range, contrast: Range, saturation: Range, hue: Range) -> Any:
    steps: List[Any] = [
        transforms.Lambda(functools.partial(_adjust, name, random.uniform(limits[0], limits[1])))
        for name, limits in zip(_ADJUSTMENTS, (brightness, contrast, saturation, hue))
        if limits is not None
    ]
    random.shuffle(steps)
    return transforms.Compose(steps)


def _adjust(name: str, factor: float, img: Any) -> Any:
    return getattr(functional, f"adjust_{name}")(img, factor)


def _torch_uniform(low: float, high: float) -> float:
    return float(torch.empty(1, device="cpu").uniform_(low, high))


def _size(image: Any) -> Any:
    return image.shape[-2:] if isinstance(image, torch.Tensor) else image.size[::-1]


def _place(rows: int, columns: int, height: int, width: int) -> Box:
    return random.randint(0, height - rows), random.randint(0, width - columns), rows, columns


def _place_left_first(rows: int, columns: int, height: int, width: int) -> Box:
    left = random.randint(0, width - columns)
    return random.randint(0, height - rows), left, rows, columns
