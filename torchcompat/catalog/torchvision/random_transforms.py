"""torchvision's random transforms, drawing from Python's `random` as they used to."""

import ast
from typing import TYPE_CHECKING, Tuple

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import named, naming
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Pattern, Rule, When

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


def asks_for_a_jitter(site: "Site") -> bool:
    """Whether this ``get_params`` is ColorJitter's, and its result is not unpacked as today's is."""
    call = site.call
    if not call or len(call.args) + len(call.keywords) != 4 or not site.file_has("ColorJitter"):
        return False
    targets = getattr(site.scopes.parents[call], "targets", [])
    is_of_jitter = site.mentions(call, "jitter", "brightness") or site.receiver.made_by.endswith("ColorJitter")
    return is_of_jitter and not any(isinstance(target, (ast.Tuple, ast.List)) for target in targets)


def is_a_probe(site: "Site") -> bool:
    return site.call is not None and isinstance(site.scopes.parents[site.call], ast.Expr) and asks_for_a_jitter(site)


def _is_torch_seeded(site: "Site") -> object:
    return site.file_has("manual_seed") or _conditions.MAYBE


def has_a_range_of_shears(site: "Site") -> object:
    return isinstance(site.constant("shear", 3), tuple) and is_seeded(site)


def _patched(method: str, use: str, when: When = is_seeded) -> PatchedMethod:
    return PatchedMethod(f"{_TRANSFORMS}.{method}", use, when=when)


def _jitter_params(use: str, when: When = asks_for_a_jitter) -> Tuple[Rule, ...]:
    target = f"{_TRANSFORMS}.ColorJitter.get_params"
    return PatchedMethod(target, use, direct=True, when=when), Pattern(target, when=when)


RECORDS = (
    Break(
        id="torchvision-random-flips",
        kind=Kind.SILENT,
        since="0.7",
        summary="random flips no longer follow `random.seed`",
        explanation=_EXPLANATION,
        before=_BEFORE,
        after=_AFTER,
        rules=(
            _patched("RandomHorizontalFlip.forward", ":flip_horizontally"),
            _patched("RandomVerticalFlip.forward", ":flip_vertically"),
        ),
    ),
    Break(
        id="torchvision-random-transforms",
        kind=Kind.SILENT,
        since="0.8",
        summary="random crops, warps, erasing, `RandomGrayscale` and `RandomApply` no longer follow `random.seed`",
        explanation=_EXPLANATION,
        before=_BEFORE,
        after=_AFTER,
        rules=(
            _patched("RandomCrop.get_params", ":choose_crop"),
            _patched("RandomResizedCrop.get_params", ":choose_resized_crop"),
            _patched("RandomRotation.get_params", ":choose_angle"),
            _patched("RandomGrayscale.forward", ":turn_grey"),
            _patched("RandomApply.forward", ":apply"),
            _patched("RandomAffine.__init__", ":init_affine_with_two_shears"),
            _patched("RandomAffine.get_params", ":choose_affine"),
            _patched("RandomPerspective.forward", ":distort"),
            _patched("RandomPerspective.get_params", ":choose_corners"),
            _patched("RandomErasing.forward", ":erase"),
            _patched("RandomErasing.get_params", ":choose_erasure"),
        ),
    ),
    Break(
        id="torchvision-color-jitter",
        kind=Kind.SILENT,
        since="0.7",
        summary="`ColorJitter` no longer follows `random.seed`",
        explanation=_EXPLANATION,
        before=_BEFORE,
        after=_AFTER,
        rules=(_patched("ColorJitter.forward", ":jitter"),),
    ),
    Break(
        id="torchvision-jitter-params",
        kind=Kind.LOUD,
        since="0.2.2",
        summary="`ColorJitter.get_params` takes ranges, and returns numbers where it returned a transform",
        explanation="Code called it once to give several frames the same jitter. It has taken ranges since 0.2.2, and "
        "since 0.9 returns the order and the factors.",
        before="jitter = ColorJitter.get_params(brightness, contrast, saturation, hue)\nframes = map(jitter, frames)",
        after="jitter = ColorJitter(brightness, contrast, saturation, hue)\n"
        "frames = jitter(torch.stack([pil_to_tensor(frame) for frame in frames]))",
        rules=_jitter_params(":choose_callable_jitter"),
        errors=(
            r"(?i)(jitter|color_aug)[\s\S]{0,400}'tuple' object is not callable",
            r"get_params[\s\S]{0,400}'(float|int)' object is not subscriptable",
        ),
        signs=("get_params",),
        until="0.9",
        depth=-1,
    ),
    Break(
        id="torchvision-jitter-draws",
        kind=Kind.SILENT,
        since="0.9",
        summary="`ColorJitter` and its `get_params` draw other factors for a seed",
        explanation="`get_params` draws from torch's generator, where it used Python's `random`. The transform itself "
        "draws its factors in a fixed order, where torchvision 0.7 and 0.8 drew each as they applied it.",
        before="random.seed(seed)\nColorJitter.get_params(brightness, contrast, saturation, hue)",
        after="torch.manual_seed(seed)\nColorJitter.get_params(brightness, contrast, saturation, hue)",
        rules=(
            *_jitter_params(":choose_jitter"),
            _patched("ColorJitter.forward", ":jitter_by_torch", _is_torch_seeded),
        ),
        depth=1,
    ),
    Break(
        id="torchvision-jitter-probe",
        kind=Kind.SILENT,
        since="0.2.2",
        summary="trying whether `ColorJitter.get_params` takes ranges now draws random numbers",
        explanation="Code that allowed for both kinds of argument called it once with ranges, and dropped the result. "
        "That failed before it had drawn anything. Now it moves on all that a seed gives afterwards.",
        before="try:\n    ColorJitter.get_params(*ranges)\nexcept TypeError:\n    ranges = amounts",
        after="jitter = ColorJitter(*ranges)",
        rules=_jitter_params(":skip_probe", is_a_probe),
        depth=-2,
    ),
    Break(
        id="torchvision-random-choice",
        kind=Kind.SILENT,
        since="0.11",
        summary="`RandomChoice` picks other transforms for a seed",
        explanation="It calls `random.choices`, where it called `random.choice`. The odds are the same.",
        before="image = RandomChoice(choices)(image)",
        after="image = random.choice(choices)(image)",
        rules=(_patched("RandomChoice.__call__", ":apply_one"),),
    ),
    Break(
        id="torchvision-crop-order",
        kind=Kind.SILENT,
        since="0.2",
        summary="random crops fall elsewhere for a seed",
        explanation="`RandomCrop` and `RandomSizedCrop` draw the top edge first, where they drew the left one first.",
        before="image = RandomCrop(8)(image)",
        after="left, top = (random.randint(0, side - 8) for side in image.size)\n"
        "image = image.crop((left, top, left + 8, top + 8))",
        rules=(
            _patched("RandomCrop.get_params", ":choose_crop_left_first"),
            _patched("RandomResizedCrop.get_params", ":choose_turned_crop_left_first"),
        ),
        depth=-3,
    ),
    Break(
        id="torchvision-crop-turn",
        kind=Kind.SILENT,
        since="0.2.2",
        summary="`RandomResizedCrop` keeps a crop's shape within `ratio`",
        explanation="It turned half of the crops on their side, also where that left the range `ratio`.",
        before="RandomResizedCrop(224, ratio=(0.5, 1))",
        after="RandomChoice([RandomResizedCrop(224, ratio=ratio) for ratio in [(0.5, 1), (1, 2)]])  # nearly",
        rules=(_patched("RandomResizedCrop.get_params", ":choose_freely_turned_crop", _conditions.only_in_a_run),),
        depth=-2,
    ),
    Break(
        id="torchvision-crop-aspect",
        kind=Kind.SILENT,
        since="0.3",
        summary="`RandomResizedCrop` draws its shape on a logarithmic scale",
        explanation="It drew the aspect ratio uniformly and turned half of the crops on their side, where that kept "
        "them within `ratio`. If ten tries failed, it took the central square.",
        before="RandomResizedCrop(224, ratio=(0.5, 1))",
        after="RandomChoice([RandomResizedCrop(224, ratio=ratio) for ratio in [(0.5, 1), (1, 2)]])  # nearly",
        rules=(_patched("RandomResizedCrop.get_params", ":choose_turned_crop", _conditions.is_called),),
        depth=-1,
    ),
    Break(
        id="torchvision-erasing-aspect",
        kind=Kind.SILENT,
        since="0.9",
        summary="`RandomErasing` draws its shape on a logarithmic scale",
        explanation="It drew the aspect ratio uniformly, so with the default range three patches in four were tall. "
        "Now half are.",
        before="RandomErasing(ratio=(0.3, 3.3))",
        after="RandomChoice([RandomErasing(ratio=(0.35 + step / 10,) * 2) for step in range(30)])  # nearly",
        rules=(_patched("RandomErasing.get_params", ":choose_erasure_by_torch", _conditions.is_called),),
        depth=1,
    ),
    Break(
        id="torchvision-shear-draws",
        kind=Kind.SILENT,
        since="0.4",
        summary="`RandomAffine` draws one more number for a shear",
        explanation="torchvision 0.4 to 0.7 also drew a vertical shear, from the range 0 to 0, which moves on all that "
        "a seed gives afterwards.",
        before="image = RandomAffine(0, shear=10)(image)",
        after="image = affine(image, 0, (0, 0), 1, random.uniform(-10, 10))",
        rules=(_patched("RandomAffine.get_params", ":choose_affine_with_one_shear", has_a_range_of_shears),),
        depth=-1,
    ),
    named(
        "torchvision-numpy-jitter",
        "0.2.1",
        "`ColorJitter` drew its factors from numpy's generator",
        "jitter = ColorJitter(0.4, 0.4, 0.4)",
        naming("torchvision.transforms.ColorJitter.__init__", kind=PatchedMethod),
    ),
)
