"""imageio 2.28 replaced its Pillow plugins, which converted pixels and had their own options, by one that does not."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import wrapped
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_UNSEEN = _conditions.only_in_a_run


def gives_gif_timing(site: "Site") -> bool:
    duration = site.constant("duration")
    return isinstance(duration, (int, float)) and duration < 10


RECORDS = (
    Break(
        id="imageio-conversion",
        kind=Kind.LOUD,
        since="2.28",
        summary="`imwrite` no longer turns floats and wide integers into bytes",
        explanation="For PNG, JPEG, BMP and GIF it scaled floats from 0..1 to 0..255, and stretched any other range to "
        "0..255. scikit-image's `imsave` goes through it.",
        before="imageio.imwrite(path, picture)",
        after="imageio.imwrite(path, (picture * 255).round().astype(np.uint8))  # for floats in 0..1",
        rules=(
            *wrapped("imageio", "imwrite imsave", ":write", when=_UNSEEN),
            *wrapped("imageio", "mimwrite mimsave", ":write_frames", when=_UNSEEN),
            *wrapped("skimage.io", "imsave", ":write_for_skimage", when=_UNSEEN),
            PatchedMethod("imageio.v2.LegacyWriter.append_data", ":append_frame", direct=True, when=_UNSEEN),
        ),
        errors=(
            r"cannot write mode F as (PNG|JPEG|BMP)",
            r"Cannot handle this data type: \(1, 1(, \d)?\), <[fiu]\d",
            r"Can't write images with one color channel",
        ),
        signs=("imageio", "skimage"),
    ),
    Break(
        id="imageio-keywords",
        kind=Kind.LOUD,
        since="2.28",
        summary="`imread` has no `as_gray` or `ignoregamma`",
        explanation="`as_gray` gave grey as floats from 0 to 255. Gamma is now ignored unless `apply_gamma` is set.",
        before="grey = imageio.imread(path, as_gray=True)",
        after='grey = imageio.imread(path, mode="F")',
        rules=wrapped("imageio", "imread", ":read_with_keywords", when=_conditions.passing("as_gray", "ignoregamma")),
        errors=(r"The keyword `as_gray` is no longer supported", r"unexpected keyword argument 'ignoregamma'"),
        depth=10,
    ),
    Break(
        id="imageio-defaults",
        kind=Kind.SILENT,
        since="2.28",
        summary="`imread` no longer turns photographs upright, and a GIF's `duration` is in ms",
        explanation="`imread` turned a JPEG as its EXIF data said, gave one channel for a palette of greys, and 0 and "
        "255 for an image of one bit. A GIF's `duration` was in seconds, and it looped.",
        before="imageio.mimsave(path, frames, duration=0.5)",
        after="imageio.mimsave(path, frames, duration=500, loop=0)",
        rules=(
            *wrapped("imageio", "imread", ":read", when=_UNSEEN),
            *wrapped("imageio", "mimwrite mimsave get_writer", ":with_gif_timing_in_seconds", when=gives_gif_timing),
        ),
    ),
)
