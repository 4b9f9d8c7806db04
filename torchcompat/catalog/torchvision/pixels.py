"""torchvision's functions that give other pixels than they did.

Most are patched in their module, since the transforms' classes call them there.
"""

from typing import TYPE_CHECKING, Tuple

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Pattern, When, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_TRANSFORMS = "torchvision.transforms"


def _function(name: str, use: str) -> PatchedMethod:
    return PatchedMethod(f"{_TRANSFORMS}.functional.{name}", use, when=_conditions.only_in_a_run)


def _found_at(names: str, when: When = _conditions.is_called) -> Tuple[Pattern, ...]:
    return tuple(Pattern(f"{_TRANSFORMS}.{name}", when=when) for name in names.split())


def _grids(has_margin: bool) -> Tuple[Wrapped, ...]:
    when = _conditions.passing("normalize")
    return tuple(
        Wrapped(f"torchvision.utils.{name}", ":normalize_grid", given=(first, has_margin), when=when)
        for name, first in (("make_grid", 0), ("save_image", 1))
    )


def _fills_with_a_number(keyword: str) -> When:
    return lambda site: isinstance(site.constant(keyword), int) and site.constant(keyword) != 0


def resizes_a_tensor(site: "Site") -> bool:
    """Whether the image is a tensor, or this transform comes after `ToTensor` in a list."""
    if not site.call or not site.lacks("antialias"):
        return False
    steps = getattr(site.scopes.parents[site.call], "elts", [site.call])
    follows = any(site.mentions(step, "totensor") for step in steps[: steps.index(site.call)])
    uses = [site] if ".functional." in site.name else site.calls_of_instance()
    return follows or any(use.value("img", 0).tensor for use in uses)


def converts_an_array(site: "Site") -> bool:
    uses = [site] if ".functional." in site.name else site.calls_of_instance()
    return any(site.mentions(site.inference.definition(use.argument("pic", 0)), "float32") for use in uses)


RECORDS = (
    Break(
        id="torchvision-antialias",
        kind=Kind.SILENT,
        since="0.17",
        summary="a tensor is now smoothed when it is resized",
        explanation="`antialias` became true by default, so that tensors shrink as Pillow's images do. A model that "
        "was trained on the sharper images gets other inputs.",
        before="transforms.Resize(224)",
        after="transforms.Resize(224, antialias=None)",
        rules=(
            _function("resize", ":resize"),
            _function("resized_crop", ":resized_crop"),
            PatchedMethod(f"{_TRANSFORMS}.Resize.__init__", ":init_resize"),
            PatchedMethod(f"{_TRANSFORMS}.RandomResizedCrop.__init__", ":init_resized_crop"),
            *_found_at("Resize RandomResizedCrop functional.resize functional.resized_crop", resizes_a_tensor),
        ),
        warnings=(r"The default value of the antialias parameter",),
    ),
    Break(
        id="torchvision-array-scale",
        kind=Kind.SILENT,
        since="0.2.1",
        summary="`ToTensor` divides an array by 255 only if it holds bytes",
        explanation="It divided every array, and gave float32. An image of floats from 0 to 255 now reaches the model "
        "255 times as large.",
        before="tensor = to_tensor(pixels.astype(np.float32))",
        after="tensor = to_tensor(pixels.astype(np.float32)) / 255",
        rules=(
            _function("to_tensor", ":to_tensor"),
            *_found_at("ToTensor functional.to_tensor", lambda site: site.file_imports("numpy")),
        ),
    ),
    Break(
        id="torchvision-float-image",
        kind=Kind.SILENT,
        since="0.17",
        summary="`ToPILImage` turns a numpy array of floats into bytes",
        explanation="One channel of float32, such as a depth map, became an image of mode F with the same values. It "
        "is now multiplied by 255 and wraps round.",
        before="image = to_pil_image(depth)",
        after='image = to_pil_image(depth, mode="F")',
        rules=(
            _function("to_pil_image", ":to_pil_image"),
            *_found_at("ToPILImage functional.to_pil_image", converts_an_array),
        ),
    ),
    Break(
        id="torchvision-center-crop",
        kind=Kind.SILENT,
        since="0.9",
        written_from="1.7",
        summary="`CenterCrop` is one pixel from where torchvision 0.8 put it",
        explanation="Where the margins cannot be equal, 0.8 made the first the wider. Every other release makes the "
        "first an even number of pixels.",
        before="image = center_crop(image, 224)",
        after="image = crop(image, (height - 223) // 2, (width - 223) // 2, 224, 224)",
        rules=(
            _function("center_crop", ":center_crop"),
            *_found_at("CenterCrop FiveCrop TenCrop functional.center_crop functional.five_crop functional.ten_crop"),
        ),
    ),
    Break(
        id="torchvision-crop-overhang",
        kind=Kind.SILENT,
        since="0.8",
        summary="a `CenterCrop` that is larger than the image may place it one pixel further up or left",
        explanation="Where the black margins cannot be equal, the first was an even number of pixels. Now it is the "
        "narrower one. torchvision 0.8 made it the wider, also for a crop that fits.",
        before="image = center_crop(image, 224)",
        after="image = crop(image, round((height - 224) / 2), round((width - 224) / 2), 224, 224)",
        rules=(_function("center_crop", ":overhanging_crop"),),
        depth=1,
    ),
    Break(
        id="torchvision-affine-center",
        kind=Kind.SILENT,
        since="0.8",
        summary="`affine` and `RandomAffine` turn about another point",
        explanation="The centre was half a pixel to the right of the image's, and half a pixel below it.",
        before="affine(image, angle, shift, scale, shear)",
        after="affine(image, angle, shift, scale, shear, center=[(side + 1) / 2 for side in image.size])",
        rules=(
            _function("_get_inverse_affine_matrix", ":matrix_about_old_center"),
            *_found_at("RandomAffine functional.affine"),
        ),
    ),
    Break(
        id="torchvision-shear",
        kind=Kind.SILENT,
        since="0.5",
        summary="a shear in `affine` and `RandomAffine` no longer squeezes the image",
        explanation="It turned one axis by the angle and kept its length, so the image lost height. Now it keeps its "
        "area.",
        before="affine(image, 0, (0, 0), 1, shear)",
        after="turn = math.radians(shear)\nimage.transform(image.size, Image.AFFINE, "
        "(1, math.tan(turn), 0, 0, 1 / math.cos(turn), 0))  # about the corner",
        rules=(
            _function("_get_inverse_affine_matrix", ":matrix_with_turned_axes"),
            *_found_at("RandomAffine", _conditions.passing("shear")),
            *_found_at("functional.affine", lambda site: site.call and site.constant("shear", 4) != 0),
        ),
        depth=1,
    ),
    Break(
        id="torchvision-pad-fill",
        kind=Kind.SILENT,
        since="0.7",
        summary="one number as the `fill` of `Pad` and `RandomCrop` is grey, and was red",
        explanation="Pillow was given the number as it was, and took its lowest byte for the first channel.",
        before="transforms.Pad(4, fill=128)",
        after="transforms.Pad(4, fill=(128, 0, 0))",
        rules=(_function("pad", ":pad"), *_found_at("Pad RandomCrop functional.pad", _fills_with_a_number("fill"))),
    ),
    Break(
        id="torchvision-affine-fill",
        kind=Kind.SILENT,
        since="0.8",
        summary="one number as the `fillcolor` of `RandomAffine` is grey, and was red",
        explanation="The change of torchvision-pad-fill reached `affine` a release later.",
        before="transforms.RandomAffine(10, fillcolor=128)",
        after="transforms.RandomAffine(10, fill=(128, 0, 0))",
        rules=(
            _function("affine", ":affine"),
            *_found_at("RandomAffine functional.affine", _fills_with_a_number("fillcolor")),
        ),
    ),
    Break(
        id="torchvision-perspective-filter",
        kind=Kind.SILENT,
        since="0.8",
        summary="`RandomPerspective` and `perspective` are bilinear, and were bicubic",
        explanation="The default changed when they learned to warp tensors.",
        before="transforms.RandomPerspective()",
        after="transforms.RandomPerspective(interpolation=transforms.InterpolationMode.BICUBIC)",
        rules=(
            PatchedMethod(
                f"{_TRANSFORMS}.RandomPerspective.__init__",
                ":bicubic_by_default",
                when=_conditions.lacking("interpolation", 2),
            ),
            Wrapped(
                f"{_TRANSFORMS}.functional.perspective",
                ":bicubic_by_default",
                when=_conditions.lacking("interpolation", 3),
            ),
        ),
    ),
    Break(
        id="torchvision-gamma",
        kind=Kind.SILENT,
        since="0.8",
        summary="`adjust_gamma` makes many pixels one level brighter",
        explanation="It scales by just under 256, where it scaled by 255.",
        before="image = adjust_gamma(image, gamma)",
        after="image = image.point(lambda level: int(255 * (level / 255) ** gamma))",
        rules=(Wrapped(f"{_TRANSFORMS}.functional.adjust_gamma", ":adjust_gamma", when=_conditions.is_called),),
    ),
    Break(
        id="torchvision-save-rounding",
        kind=Kind.SILENT,
        since="0.2.2",
        summary="`save_image` rounds to the nearest level, where it rounded down",
        explanation="Half of the saved values are one level brighter, which shows in scores that are computed from "
        "the files, such as PSNR and FID.",
        before="save_image(images, path)",
        after="save_image(make_grid(images).mul(255).floor().div(255), path)",
        rules=(Wrapped("torchvision.utils.save_image", ":save_image", when=_conditions.is_called),),
        depth=1,
    ),
    Break(
        id="torchvision-grid-range",
        kind=Kind.SILENT,
        since="0.9",
        summary="`make_grid` and `save_image` with `normalize` reach 1, where they stayed just below it",
        explanation="They divided by the range plus 1e-5. That moves about one saved value in a hundred by a level, "
        "and far more where the range is small.",
        before="grid = make_grid(images, normalize=True)",
        after="grid = make_grid((images - images.min()) / (images.max() - images.min() + 1e-5))",
        rules=_grids(has_margin=True),
        written_from="0.4",
        depth=-2,
    ),
    Break(
        id="torchvision-grid-margin",
        kind=Kind.SILENT,
        since="0.2.1",
        mended="0.9",
        summary="`make_grid` and `save_image` with `normalize` stay just below 1, where they reached it",
        explanation="They divide by the range plus 1e-5, which moves about one saved value in a hundred by a level.",
        before="grid = make_grid(images, normalize=True)",
        after="grid = make_grid((images - images.min()) / (images.max() - images.min()))",
        rules=_grids(has_margin=False),
        depth=-3,
    ),
)
