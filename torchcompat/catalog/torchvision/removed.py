"""Helpers that projects imported from torchvision's inner modules."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, Pattern

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_FUNCTIONAL = "torchvision.transforms.functional"
_HELPERS = {
    "datasets.utils.makedir_exist_ok": ":makedir_exist_ok",
    "datasets.utils.gen_bar_updater": ":gen_bar_updater",
    "datasets.voc.download_extract": ":download_extract",
    "models.vgg.cfg": ":vgg_layers",
    "models.mobilenet.ConvBNReLU": ":ConvBNReLU",
    "models.mobilenet.InvertedResidual": "torchvision.models.mobilenetv2:InvertedResidual",
    "models.mobilenet._make_divisible": "torchvision.models.mobilenetv2:_make_divisible",
    "models.mobilenetv2.ConvBNReLU": ":ConvBNReLU",
    "ops.misc.BatchNorm2d": "torch.nn:BatchNorm2d",
    "ops.misc.Conv2d": "torch.nn:Conv2d",
    "ops.misc.ConvTranspose2d": "torch.nn:ConvTranspose2d",
    "transforms.functional._get_image_num_channels": f"{_FUNCTIONAL}:get_image_num_channels",
    "transforms.functional._get_image_size": f"{_FUNCTIONAL}:get_image_size",
    "transforms.functional._is_tensor_image": ":is_tensor_image",
    "transforms.transforms._get_image_size": ":image_size",
    "transforms.transforms._pil_interpolation_to_str": ":filter_names",
}
_NAMES = "|".join(sorted({name.rpartition(".")[2] for name in _HELPERS}))


def is_cut_to_float(site: "Site") -> bool:
    cut = site.parent
    user = site.scopes.parents.get(cut) if isinstance(cut, ast.Subscript) else None
    return isinstance(user, ast.Call) and site.names.of(user.func) == "builtins.float"


RECORDS = (
    Break(
        id="torchvision-helpers",
        kind=Kind.LOUD,
        since="0.3",
        summary="helpers of torchvision's inner modules are gone, such as `makedir_exist_ok` and `vgg.cfg`",
        explanation="Projects that copied a data set, a model or a transform from torchvision still import them.",
        before="from torchvision.models.vgg import cfg",
        after="from torchvision.models.vgg import cfgs as cfg",
        rules=tuple(Missing(f"torchvision.{name}", use) for name, use in _HELPERS.items()),
        errors=(
            rf"cannot import name '({_NAMES})' from 'torchvision",
            rf"module 'torchvision[\w.]+' has no attribute '({_NAMES})'",
        ),
        until="0.15",
    ),
    Break(
        id="version-as-float",
        kind=Kind.LOUD,
        since="0.10",
        summary="a version cut to three characters reads 0.29 as 0.2",
        explanation=(
            "The code takes today's torchvision for a very old one, and imports names that only old ones have. The "
            "shim brings back the two that such branches use, but the test itself is the bug."
        ),
        before="if float(torchvision.__version__[:3]) < 0.7:\n    from torchvision.ops import _new_empty_tensor",
        after='if packaging.version.parse(torchvision.__version__) < packaging.version.parse("0.7"):\n'
        "    from torchvision.ops import _new_empty_tensor",
        rules=(
            Missing("torchvision.ops._new_empty_tensor", ":new_empty_tensor"),
            Missing("torchvision.ops.misc._output_size", ":output_size"),
            *(Pattern(f"{name}.__version__", when=is_cut_to_float) for name in ("torch", "torchvision")),
        ),
        errors=(r"cannot import name '(_new_empty_tensor|_output_size)' from 'torchvision\.ops",),
    ),
)
