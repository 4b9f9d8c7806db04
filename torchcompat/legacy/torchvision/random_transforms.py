"""torchvision's random transforms, drawing from Python's `random` as they used to."""

import math
import random
from typing import Any, Sequence, Tuple

import torch
from torchvision.transforms import functional

from torchcompat import effects
from torchcompat._typing import Function

Box = Tuple[int, int, int, int]  # top, left, height, width

_CROP_ATTEMPTS = 10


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
    height, width = _size(img)
    rows, columns = output_size
    if rows > height or columns > width or (rows, columns) == (height, width):
        return original(img, output_size)  # an error, or nothing to choose
    effects.note("torchvision-random-transforms")
    return _place(rows, columns, height, width)


def choose_resized_crop(original: Function, img: Any, scale: Sequence[float], ratio: Sequence[float]) -> Box:
    effects.note("torchvision-random-transforms")
    height, width = _size(img)
    for _ in range(_CROP_ATTEMPTS):
        area = random.uniform(*scale) * (height * width)
        aspect = math.exp(random.uniform(*map(math.log, ratio)))
        rows, columns = round(math.sqrt(area / aspect)), round(math.sqrt(area * aspect))
        if 0 < rows <= height and 0 < columns <= width:
            return _place(rows, columns, height, width)
    # The largest central crop whose shape is allowed.
    rows, columns = min(height, round(width / min(ratio))), min(width, round(height * max(ratio)))
    return (height - rows) // 2, (width - columns) // 2, rows, columns


def _size(image: Any) -> Any:
    return image.shape[-2:] if isinstance(image, torch.Tensor) else image.size[::-1]


def _place(rows: int, columns: int, height: int, width: int) -> Box:
    return random.randint(0, height - rows), random.randint(0, width - columns), rows, columns
