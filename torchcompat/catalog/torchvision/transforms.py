"""torchvision's transforms: their names, keywords and `Normalize`."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import named, wrapped
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingModule, PatchedMethod, Rename, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_TRANSFORMS = "torchvision.transforms"


def has_three_means_for_grey(site: "Site") -> bool:
    means = site.constant("mean", 0)
    is_grey = site.file_has("MNIST", "FashionMNIST", "EMNIST", "KMNIST") and not site.file_has("Grayscale", "convert")
    is_grey = is_grey or any(convert.constant("mode", 0) == "L" for convert in site.calls_of("convert"))
    return isinstance(means, tuple) and len(means) == 3 and is_grey


def is_dropped(site: "Site") -> bool:
    is_statement = site.call is not None and isinstance(site.scopes.parents[site.call], ast.Expr)
    return is_statement and not any(word.arg == "inplace" for word in site.scopes.nodes(ast.keyword))


def saves_in_the_old_way(site: "Site") -> bool:
    has_layout = site.call is not None and len(site.call.args) > 2 and not isinstance(site.constant("format", 2), str)
    return has_layout or site.passes("filename")


_OLD_KEYWORD = _conditions.passing("range", "fillcolor", "resample")


RECORDS = (
    Break(
        id="torchvision-scale",
        kind=Kind.LOUD,
        since="0.12",
        summary="`transforms.Scale` and `RandomSizedCrop` are gone",
        explanation="They were the first names of `Resize` and `RandomResizedCrop`.",
        before="transforms.Scale(256)",
        after="transforms.Resize(256)",
        rules=(
            *(
                Missing(f"{module}.{old}", f"{_TRANSFORMS}:{new}", edit=Rename(f"{_TRANSFORMS}.{new}"))
                for module in (_TRANSFORMS, f"{_TRANSFORMS}.transforms")
                for old, new in (("Scale", "Resize"), ("RandomSizedCrop", "RandomResizedCrop"))
            ),
            Missing(
                f"{_TRANSFORMS}.functional.scale",
                f"{_TRANSFORMS}.functional:resize",
                edit=Rename(f"{_TRANSFORMS}.functional.resize"),
            ),
        ),
        errors=(
            r"module 'torchvision\.transforms[\w.]*' has no attribute '(Scale|RandomSizedCrop|scale)'",
            r"cannot import name '(Scale|RandomSizedCrop|scale)' from 'torchvision",
        ),
    ),
    named(
        "torchvision-scale-order",
        "0.2",
        "`Scale` takes a pair for height and width, where it took it for width and height",
        "transforms.Scale((128, 256))",
        lambda text: PatchedMethod(f"{_TRANSFORMS}.Resize.__init__", ":naming_size_order", given=(text,)),
    ),
    Break(
        id="torchvision-functional-modules",
        kind=Kind.LOUD,
        since="0.17",
        summary="`transforms.functional_tensor` and `functional_pil` are gone",
        explanation="They became private. The import that fails is often in an installed package, not in the project.",
        before="from torchvision.transforms.functional_tensor import rgb_to_grayscale",
        after="from torchvision.transforms.functional import rgb_to_grayscale",
        rules=tuple(
            MissingModule(f"{_TRANSFORMS}.functional_{kind}", f"{_TRANSFORMS}._functional_{kind}")
            for kind in ("tensor", "pil")
        ),
        errors=(
            r"No module named 'torchvision\.transforms\.functional_(tensor|pil)'",
            r"cannot import name 'functional_(tensor|pil)' from 'torchvision",
        ),
    ),
    Break(
        id="torchvision-keywords",
        kind=Kind.LOUD,
        since="0.14",
        summary="torchvision's keywords `range`, `fillcolor` and `resample` are gone",
        explanation="They became `value_range`, `fill` and `interpolation`.",
        before="save_image(samples, path, normalize=True, range=(-1, 1))",
        after="save_image(samples, path, normalize=True, value_range=(-1, 1))",
        rules=(
            Wrapped("torchvision.utils.make_grid", ":with_old_keywords", when=_OLD_KEYWORD),
            Wrapped("torchvision.utils.save_image", ":with_old_keywords", when=_OLD_KEYWORD),
            Wrapped(f"{_TRANSFORMS}.functional.affine", ":with_old_keywords", when=_OLD_KEYWORD),
            Wrapped(f"{_TRANSFORMS}.functional.rotate", ":with_old_keywords", when=_OLD_KEYWORD),
            PatchedMethod(f"{_TRANSFORMS}.RandomAffine.__init__", ":with_old_keywords", when=_OLD_KEYWORD),
            PatchedMethod(f"{_TRANSFORMS}.RandomRotation.__init__", ":with_old_keywords", when=_OLD_KEYWORD),
        ),
        errors=(r"got an unexpected keyword argument '(range|fillcolor|resample)'",),
        signs=("torchvision",),
    ),
    Break(
        id="torchvision-arguments",
        kind=Kind.LOUD,
        since="0.5",
        summary="`save_image` and `crop` take other arguments",
        explanation="`filename` became `fp`, and the crops' `i`, `j`, `h` and `w` became `top`, `left`, `height` and "
        "`width`. Since 0.9, `save_image` takes the layout only by keyword, and its third argument is the format.",
        before="save_image(samples, path, 10)",
        after="save_image(samples, path, nrow=10)",
        rules=(
            Wrapped("torchvision.utils.save_image", ":save_image", when=saves_in_the_old_way),
            *wrapped(f"{_TRANSFORMS}.functional", "crop resized_crop", ":crop", when=_conditions.passing(*"ijhw")),
        ),
        errors=(
            r"save_image\(\) (missing 1 required positional argument: 'fp'"
            r"|got an unexpected keyword argument 'filename'|takes from 2 to 3 positional)",
            r"crop\(\) got an unexpected keyword argument '[ijhw]'",
            r"in save_image[\s\S]{0,600}'int' object has no attribute 'upper'",
        ),
        until="0.9",
        depth=-1,
    ),
    Break(
        id="torchvision-normalize",
        kind=Kind.LOUD,
        since="0.2.2",
        summary="`Normalize` refuses three means for one channel",
        explanation="It paired channels with means and stopped at the shorter, so code for colour images also ran on "
        "grey ones, and left a fourth channel as it was. It now broadcasts.",
        before="transforms.Normalize((0.5, 0.5, 0.5), (0.5, 0.5, 0.5))  # on MNIST",
        after="transforms.Normalize((0.5,), (0.5,))",
        rules=(
            PatchedMethod(
                f"{_TRANSFORMS}.Normalize.__call__",
                ":call_normalize",
                when=has_three_means_for_grey,
            ),
            Wrapped(f"{_TRANSFORMS}.functional.normalize", ":normalize"),
        ),
        errors=(r"output with shape \[1, \d+, \d+\] doesn't match the broadcast shape \[3, \d+, \d+\]",),
        signs=("Normalize", "normalize"),
    ),
    Break(
        id="torchvision-normalize-in-place",
        kind=Kind.SILENT,
        since="0.2.2",
        summary="`Normalize` no longer changes its input",
        explanation="A call whose result is dropped now does nothing. The shim acts only on such calls: torch 1.0 was "
        "used with both kinds of torchvision, and later code counts on its input being spared.",
        before="for image in batch:\n    normalize(image)",
        after="for image in batch:\n    image.copy_(normalize(image))",
        rules=(
            PatchedMethod(
                f"{_TRANSFORMS}.Normalize.__call__", ":call_in_place", when=_conditions.where_applied(is_dropped)
            ),
            Wrapped(f"{_TRANSFORMS}.functional.normalize", ":in_place", when=is_dropped),
        ),
        depth=1,
    ),
    Break(
        id="torchvision-normalize-one-mean",
        kind=Kind.SILENT,
        since="0.2.2",
        summary="`Normalize` with one mean changes every channel, where it changed the first",
        explanation="It paired channels with means and stopped at the shorter. The shim does that for code older than "
        "torch 1.0. That release was used with both kinds of torchvision, so code for it gets a warning instead.",
        before="transforms.Normalize((0.5,), (0.5,))  # on colour images",
        after="transforms.Normalize((0.5, 0, 0), (0.5, 1, 1))",
        rules=(
            PatchedMethod(
                f"{_TRANSFORMS}.Normalize.__call__", ":call_on_first_channel", when=_conditions.only_in_a_run
            ),
            Wrapped(f"{_TRANSFORMS}.functional.normalize", ":first_channel", when=_conditions.only_in_a_run),
        ),
        depth=2,
        reads_version=True,
    ),
    Break(
        id="torchvision-whitening-mean",
        kind=Kind.LOUD,
        since="0.3",
        summary="`LinearTransformation` needs a `mean_vector`",
        explanation="It subtracted nothing before it applied the matrix.",
        before="transforms.LinearTransformation(matrix)",
        after="transforms.LinearTransformation(matrix, matrix.new_zeros(len(matrix)))",
        rules=(
            PatchedMethod(
                f"{_TRANSFORMS}.LinearTransformation.__init__",
                ":init_whitening",
                when=_conditions.lacking("mean_vector", 1),
            ),
        ),
        errors=(r"missing 1 required positional argument: 'mean_vector'",),
    ),
)
