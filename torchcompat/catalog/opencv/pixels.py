"""OpenCV's functions that give other pixels than they did."""

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import wrapped
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import When, Wrapped


def _names(*words: str) -> When:
    return lambda site: site.mentions(site.call, *words)


RECORDS = (
    Break(
        id="opencv-grey",
        kind=Kind.SILENT,
        since="4.0",
        summary="`cvtColor` to grey weighs the colours with 15 bits, and had 14",
        explanation="About one grey pixel in 400 is a level off.",
        before="grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)",
        after="grey = (pixels @ [1868, 9617, 4899] + 8192 >> 14).astype(np.uint8)",
        rules=(Wrapped("cv2.cvtColor", ":to_grey", when=_names("bgr2gray", "bgra2gray", "rgb2gray", "rgba2gray")),),
    ),
    Break(
        id="opencv-blur",
        kind=Kind.SILENT,
        since="4.2",
        summary="`GaussianBlur` of bytes has a kernel that sums to one",
        explanation="Each weight was rounded to 256ths by itself, so the whole image came out up to a few levels "
        "brighter or darker.",
        before="blurred = cv2.GaussianBlur(pixels, (7, 7), 1.3)",
        after="kernel = np.rint(cv2.getGaussianKernel(7, 1.3) * 256) / 256\n"
        "blurred = (cv2.sepFilter2D(pixels, cv2.CV_64F, kernel, kernel) + 0.5).clip(0, 255).astype(np.uint8)",
        rules=(Wrapped("cv2.GaussianBlur", ":gaussian_blur", when=_conditions.is_called),),
        depth=-10,
    ),
    Break(
        id="opencv-hsv",
        kind=Kind.SILENT,
        since="4.3",
        summary="`cvtColor` from HSV rounds more of the last columns",
        explanation="It cuts off the fractions in whole blocks of a row, and rounds in the columns that are left over. "
        "A block had 16 pixels, and now has as many as the processor takes. Detectors' augmentation goes through it.",
        before="pixels = cv2.cvtColor(pixels, cv2.COLOR_HSV2BGR)",
        after="pixels = cv2.cvtColor(pixels, cv2.COLOR_HSV2BGR)  # nearly the same if the width is a multiple of 64",
        rules=(Wrapped("cv2.cvtColor", ":from_hsv", when=_names("hsv2bgr", "hsv2rgb")),),
    ),
    Break(
        id="opencv-cubic",
        kind=Kind.SILENT,
        since="4.3",
        summary="`resize` with `INTER_CUBIC` rounds otherwise",
        explanation="The wheels for x86 now pass it to Intel's IPP. About one value in 20 is a level off.",
        before="large = cv2.resize(pixels, (16, 16), interpolation=cv2.INTER_CUBIC)",
        after="cv2.ipp.setUseIPP(False)\nlarge = cv2.resize(pixels, (16, 16), interpolation=cv2.INTER_CUBIC)",
        rules=(Wrapped("cv2.resize", ":resize", when=_names("inter_cubic")),),
    ),
    Break(
        id="opencv-scalars",
        kind=Kind.SILENT,
        since="4.9",
        summary="`add(image, 10)` and the like apply the number to every channel",
        explanation="A number stood for the first channel, and the others got 0.",
        before="brighter = cv2.add(pixels, 10)",
        after="brighter = cv2.add(pixels, (10, 0, 0, 0))",
        rules=wrapped(
            "cv2", "absdiff add divide multiply subtract", ":with_first_channel", when=_conditions.only_in_a_run
        ),
    ),
)
