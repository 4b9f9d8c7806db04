"""The image functions of `scipy.misc`. All of them stretch anything but bytes to 0..255."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingModule

_IMAGE_FUNCTIONS = "bytescale fromimage imfilter imread imresize imrotate imsave imshow toimage"
_SPECIAL_FUNCTIONS = "comb factorial factorial2 logsumexp"
_MISC = "|".join(f"{_IMAGE_FUNCTIONS} {_SPECIAL_FUNCTIONS} factorialk".split())


RECORDS = (
    Break(
        id="scipy-misc",
        kind=Kind.LOUD,
        since="1.3",
        summary="`scipy.misc` has no `imread`, `imsave`, `imresize` or `toimage`",
        explanation="These stretched anything but bytes to 0..255 and returned bytes, and `imresize` took (height, "
        "width). imageio, Pillow and scikit-image do neither, so putting them in its place changes the pixels. "
        "A bare `except` around a call can hide the error.",
        before="small = scipy.misc.imresize(pixels, (height, width))",
        after="# for bytes; floats must be stretched to 0..255 first\n"
        "small = np.array(Image.fromarray(pixels).resize((width, height), Image.BILINEAR))",
        rules=(
            MissingModule("scipy.misc", when=_conditions.only_in_a_run),
            MissingModule("scipy.misc.pilutil", ":"),
            *(Missing(f"scipy.misc.{name}", f":{name}") for name in _IMAGE_FUNCTIONS.split()),
            *(Missing(f"scipy.misc.{name}", f"scipy.special:{name}") for name in _SPECIAL_FUNCTIONS.split()),
            Missing("scipy.misc.factorialk", ":factorialk"),
            Missing("scipy.ndimage.imread", ":ndimage_imread"),
        ),
        errors=(
            rf"module 'scipy\.(misc|ndimage)' has no attribute '({_MISC})'",
            rf"cannot import name '({_MISC})' from 'scipy\.(misc|ndimage)'",
            rf"scipy\.misc is deprecated and has no attribute ({_MISC})",
            r"No module named 'scipy\.misc(\.pilutil)?'",
        ),
    ),
)
