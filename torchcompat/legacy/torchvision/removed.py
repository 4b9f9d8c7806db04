"""Helpers that projects imported from torchvision's inner modules."""

import math
import os
from typing import Any, Callable, Optional, Sequence

import torch
from torch import nn
from torch.utils.model_zoo import tqdm
from torchvision.datasets import utils
from torchvision.models import vgg

vgg_layers = vars(vgg).get("cfgs")
filter_names = dict(
    enumerate(f"PIL.Image.{name}" for name in ["NEAREST", "LANCZOS", "BILINEAR", "BICUBIC", "BOX", "HAMMING"])
)


def makedir_exist_ok(dirpath: str) -> None:
    os.makedirs(dirpath, exist_ok=True)


def gen_bar_updater(pbar: Any = None) -> Callable[[int, int, int], None]:
    """A `reporthook` for `urlretrieve`. Up to 0.2.1 the caller brought the bar."""
    bar = tqdm(total=None) if pbar is None else pbar

    def update(blocks: int, block_size: int, total: int) -> None:
        bar.total = bar.total or total or None
        bar.update(blocks * block_size - bar.n)

    return update


def download_extract(url: str, root: str, filename: str, md5: Optional[str]) -> None:
    utils.download_and_extract_archive(url, root, filename=filename, md5=md5)


def is_tensor_image(img: Any) -> bool:
    return isinstance(img, torch.Tensor) and img.dim() == 3


def image_size(img: Any) -> Any:
    return img.shape[-2:][::-1] if isinstance(img, torch.Tensor) else img.size


def new_empty_tensor(x: Any, shape: Sequence[int]) -> Any:
    """A result with no elements, which stays in the graph of its input."""
    return x.new_empty(tuple(shape)) + x.sum() * 0


def output_size(dim: int, input: Any, size: Any, scale_factor: Any) -> Any:
    if (size is None) == (scale_factor is None):
        raise ValueError("give either size or scale_factor")
    return size if size is not None else [math.floor(side * scale_factor) for side in input.shape[2 : 2 + dim]]


class ConvBNReLU(nn.Sequential):
    def __init__(
        self,
        in_planes: int,
        out_planes: int,
        kernel_size: int = 3,
        stride: int = 1,
        groups: int = 1,
        norm_layer: Optional[Callable[[int], Any]] = None,
    ) -> None:
        padding = (kernel_size - 1) // 2
        convolution = nn.Conv2d(in_planes, out_planes, kernel_size, stride, padding, groups=groups, bias=False)
        super().__init__(convolution, (norm_layer or nn.BatchNorm2d)(out_planes), nn.ReLU6(inplace=True))
