"""Where torchvision's random transforms get their numbers."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Member

_AUGMENTATION = "torchcompat.legacy.augmentation"
_TRANSFORMS = "torchvision.transforms"
_EXPLANATION = (
    "They draw from torch's generator, where they used Python's `random`. A seeded run gets other images and, with no "
    "workers, other values from torch afterwards. Code that calls `random.seed` before an image and again before its "
    "mask, to treat both alike, now trains on pairs that do not match."
)
_BEFORE = "random.seed(seed)\nimage = transform(image)\nrandom.seed(seed)\nmask = transform(mask)"
_AFTER = _BEFORE.replace("random.seed", "torch.manual_seed")

RECORDS = (
    Break(
        id="torchvision-random-flips",
        kind=Kind.SILENT,
        library="torchvision",
        since="0.7",
        torch_since="1.6",
        summary="random flips no longer follow `random.seed`",
        explanation=_EXPLANATION,
        before=_BEFORE,
        after=_AFTER,
        rules=(
            Member(f"{_TRANSFORMS}.RandomHorizontalFlip.forward", f"{_AUGMENTATION}:flip_horizontally"),
            Member(f"{_TRANSFORMS}.RandomVerticalFlip.forward", f"{_AUGMENTATION}:flip_vertically"),
        ),
    ),
    Break(
        id="torchvision-random-transforms",
        kind=Kind.SILENT,
        library="torchvision",
        since="0.8",
        torch_since="1.7",
        summary="random crops, rotations, `RandomGrayscale` and `RandomApply` no longer follow `random.seed`",
        explanation=_EXPLANATION,
        before=_BEFORE,
        after=_AFTER,
        rules=(
            Member(f"{_TRANSFORMS}.RandomCrop.get_params", f"{_AUGMENTATION}:choose_crop"),
            Member(f"{_TRANSFORMS}.RandomResizedCrop.get_params", f"{_AUGMENTATION}:choose_resized_crop"),
            Member(f"{_TRANSFORMS}.RandomRotation.get_params", f"{_AUGMENTATION}:choose_angle"),
            Member(f"{_TRANSFORMS}.RandomGrayscale.forward", f"{_AUGMENTATION}:turn_grey"),
            Member(f"{_TRANSFORMS}.RandomApply.forward", f"{_AUGMENTATION}:apply"),
        ),
    ),
)
