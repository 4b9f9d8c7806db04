"""torchvision's random transforms, drawing from Python's `random` as they used to."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_TRANSFORMS = "torchvision.transforms"
_EXPLANATION = (
    "They draw from torch's generator, where they used Python's `random`. A seeded run gets other images and, with no "
    "workers, other values from torch afterwards. Code that calls `random.seed` before an image and again before its "
    "mask, to treat both alike, now trains on pairs that do not match."
)
_BEFORE = "random.seed(seed)\nimage = transform(image)\nrandom.seed(seed)\nmask = transform(mask)"
_AFTER = _BEFORE.replace("random.seed", "torch.manual_seed")


def is_seeded(site: "Site") -> object:
    return site.file_uses("random.seed") or _conditions.MAYBE


RECORDS = (
    Break(
        id="torchvision-random-flips",
        kind=Kind.SILENT,
        library="torchvision",
        since="0.7",
        summary="random flips no longer follow `random.seed`",
        explanation=_EXPLANATION,
        before=_BEFORE,
        after=_AFTER,
        rules=(
            PatchedMethod(f"{_TRANSFORMS}.RandomHorizontalFlip.forward", ":flip_horizontally", when=is_seeded),
            PatchedMethod(f"{_TRANSFORMS}.RandomVerticalFlip.forward", ":flip_vertically", when=is_seeded),
        ),
    ),
    Break(
        id="torchvision-random-transforms",
        kind=Kind.SILENT,
        library="torchvision",
        since="0.8",
        summary="random crops, rotations, `RandomGrayscale` and `RandomApply` no longer follow `random.seed`",
        explanation=_EXPLANATION,
        before=_BEFORE,
        after=_AFTER,
        rules=(
            PatchedMethod(f"{_TRANSFORMS}.RandomCrop.get_params", ":choose_crop", when=is_seeded),
            PatchedMethod(f"{_TRANSFORMS}.RandomResizedCrop.get_params", ":choose_resized_crop", when=is_seeded),
            PatchedMethod(f"{_TRANSFORMS}.RandomRotation.get_params", ":choose_angle", when=is_seeded),
            PatchedMethod(f"{_TRANSFORMS}.RandomGrayscale.forward", ":turn_grey", when=is_seeded),
            PatchedMethod(f"{_TRANSFORMS}.RandomApply.forward", ":apply", when=is_seeded),
        ),
    ),
)
