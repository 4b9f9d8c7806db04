"""Pillow's defaults, names and measures of text."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import named, naming
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, PatchedMethod, Pattern, Rename, RewrittenMethod, Setting, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def resizes_with_no_filter(site: "Site") -> bool:
    if not site.lacks("resample", 1) or site.receiver.array or site.receiver.tensor:
        return False
    has_only_a_size = site.call is not None and len(site.call.args) == 1 and not site.call.keywords
    is_own_method = isinstance(site.node, ast.Attribute) and getattr(site.node.value, "id", "") == "self"
    is_image = site.receiver.made_by.startswith("PIL.Image.")
    return is_image or (has_only_a_size and not is_own_method and site.file_imports("PIL"))


RECORDS = (
    Break(
        id="pillow-jpeg",
        kind=Kind.SILENT,
        since="9.0",
        summary="a colour JPEG is decoded to other pixels",
        explanation="Pillow's wheels for Linux and macOS had IJG's libjpeg 9, and now have libjpeg-turbo, which scales "
        "the colour channels otherwise. Most values of a photograph move by a level or more. The shim reads and writes "
        "with libjpeg 9 from the package `jpeglib`, also for torchvision, imageio and scikit-image. Decoding takes "
        "about three times as long.",
        before='image = Image.open(path).convert("RGB")',
        after="# Install jpeglib and keep the shim, or have the old Pillow convert the files to PNG.",
        rules=(Setting("PIL.JpegImagePlugin", "torchcompat.legacy.jpeg:install", when=_conditions.only_in_a_run),),
        needs=("jpeglib", "Pillow", "torchvision", "imageio", "scikit-image"),
    ),
    Break(
        id="pillow-resize-filter",
        kind=Kind.SILENT,
        since="7.0",
        summary="`Image.resize` with no filter is bicubic, and was nearest",
        explanation="Every resized image has other pixels, and a resized map of labels gains classes that were never "
        "in it. `ImageOps.fit`, `pad` and `scale` changed with it.",
        before="labels = labels.resize(size)",
        after="labels = labels.resize(size, resample=Image.NEAREST)",
        rules=(
            RewrittenMethod("PIL.Image.Image.resize", ":resize", when=resizes_with_no_filter),
            Wrapped("PIL.ImageOps.fit", ":fit", when=_conditions.lacking("method", 2)),
            Wrapped("PIL.ImageOps.pad", ":pad", when=_conditions.lacking("method", 2)),
            Wrapped("PIL.ImageOps.scale", ":scale", when=_conditions.lacking("resample", 2)),
        ),
    ),
    Break(
        id="pillow-grey-rounding",
        kind=Kind.SILENT,
        since="7.0",
        summary='`convert("L")` rounds, and used to cut off',
        explanation="Half of all grey pixels are one level brighter. `ImageEnhance`, and torchvision's `Grayscale` and "
        "`ColorJitter`, go through it.",
        before='grey = np.asarray(image.convert("L"))',
        after='grey = (np.asarray(image.convert("RGB")) @ [19595, 38470, 7471] >> 16).astype(np.uint8)',
        rules=(
            PatchedMethod("PIL.Image.Image.convert", ":convert", when=_conditions.only_in_a_run),
            Wrapped("imageio.imread", ":read_grey", when=_conditions.only_in_a_run),
            Pattern(".convert", when=lambda site: site.constant("mode", 0) in ("L", "LA")),
        ),
    ),
    Break(
        id="pillow-resize-order",
        kind=Kind.SILENT,
        since="13.0",
        summary="`Image.resize` may scale the height first",
        explanation="It always scaled the width first. Each pass rounds to bytes, so the order changes some pixels by "
        "one level, and by more where a filter overshoots. torchvision's `Resize` goes through it.",
        before="small = image.resize((width, height), Image.BICUBIC)",
        after="small = image.resize((width, image.height), Image.BICUBIC).resize((width, height), Image.BICUBIC)",
        rules=(PatchedMethod("PIL.Image.Image.resize", ":width_first", when=_conditions.only_in_a_run),),
    ),
    Break(
        id="pillow-png-depth",
        kind=Kind.SILENT,
        since="10.3",
        summary="a 16-bit grey PNG opens with 16 bits, and had 32",
        explanation="Maps of depth and disparity are stored so. Their arrays were int32 and are now uint16, in which "
        "differences wrap round; torchvision's `ToTensor` reads values above 32767 as negative.",
        before="depth = Image.open(path)",
        after='depth = Image.open(path).convert("I")',
        rules=(Wrapped("PIL.Image.open", ":open_with_32_bits", when=_conditions.only_in_a_run),),
    ),
    Break(
        id="pillow-png-integers",
        kind=Kind.LOUD,
        since="13.0",
        summary="an image of 32-bit integers cannot be saved as PNG",
        explanation="It was saved with 16 bits, and values beyond those were clipped.",
        before="Image.fromarray(depth.astype(np.int32)).save(path)",
        after="Image.fromarray(depth.clip(0, 65535).astype(np.uint16)).save(path)",
        rules=(PatchedMethod("PIL.Image.Image.save", ":save", direct=True, when=_conditions.only_in_a_run),),
        errors=(r"cannot write mode I as PNG",),
    ),
    Break(
        id="pillow-rectangle-corners",
        kind=Kind.LOUD,
        since="9.5",
        summary="`draw.rectangle` needs the top left corner first",
        explanation="It took any two opposite corners.",
        before="draw.rectangle([x1, y1, x2, y2])",
        after="draw.rectangle([min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)])",
        rules=(
            PatchedMethod(
                "PIL.ImageDraw.ImageDraw.rectangle", ":rectangle", direct=True, when=_conditions.only_in_a_run
            ),
        ),
        errors=(r"[xy]1 must be greater than or equal to [xy]0",),
    ),
    Break(
        id="pillow-names",
        kind=Kind.LOUD,
        since="10.0",
        summary="`Image.ANTIALIAS`, `LINEAR` and `CUBIC` are gone",
        explanation="They were second names for `LANCZOS`, `BILINEAR` and `BICUBIC`. `isImageType` followed in 12.0.",
        before="thumb = image.resize(size, Image.ANTIALIAS)",
        after="thumb = image.resize(size, Image.LANCZOS)",
        rules=(
            Missing("PIL.Image.ANTIALIAS", "PIL.Image:LANCZOS", edit=Rename("PIL.Image.LANCZOS")),
            Missing("PIL.Image.LINEAR", "PIL.Image:BILINEAR", edit=Rename("PIL.Image.BILINEAR")),
            Missing("PIL.Image.CUBIC", "PIL.Image:BICUBIC", edit=Rename("PIL.Image.BICUBIC")),
            Missing("PIL.Image.isImageType", ":is_image"),
        ),
        errors=(
            r"module 'PIL\.Image' has no attribute '(ANTIALIAS|LINEAR|CUBIC|isImageType)'",
            r"cannot import name '(ANTIALIAS|LINEAR|CUBIC|isImageType)' from 'PIL\.Image'",
        ),
    ),
    Break(
        id="pillow-version",
        kind=Kind.LOUD,
        since="9.0",
        summary="`PILLOW_VERSION` is gone",
        explanation="It is `__version__`. Pillow 7.0 lacked it too. torchvision imported it up to 0.4, as do the "
        "copies of its transforms that projects carry.",
        before="from PIL import PILLOW_VERSION",
        after="from PIL import __version__ as PILLOW_VERSION",
        rules=(
            Missing("PIL.PILLOW_VERSION", "PIL:__version__", edit=Rename("PIL.__version__")),
            Missing("PIL.Image.PILLOW_VERSION", "PIL:__version__"),
        ),
        errors=(r"cannot import name 'PILLOW_VERSION'", r"has no attribute 'PILLOW_VERSION'"),
    ),
    Break(
        id="pillow-text-size",
        kind=Kind.LOUD,
        since="10.0",
        summary="`draw.textsize` and `font.getsize` are gone",
        explanation="Bounding boxes replace them. The old height ran from the top of the line, not of the ink, so it "
        "is the box's bottom edge.",
        before="width, height = font.getsize(label)",
        after="width, height = font.getbbox(label)[2:]",
        rules=(
            RewrittenMethod("PIL.ImageDraw.ImageDraw.textsize", ":textsize", when=_conditions.is_called),
            RewrittenMethod("PIL.ImageDraw.ImageDraw.multiline_textsize", ":textsize", when=_conditions.is_called),
            RewrittenMethod("PIL.ImageFont.ImageFont.getsize", ":font_getsize"),
            *(
                RewrittenMethod(
                    f"PIL.ImageFont.FreeTypeFont.{name}",
                    f":font_{name}",
                    when=lambda site: site.mentions(site.node, "font", "fnt"),
                )
                for name in ("getsize", "getsize_multiline", "getoffset")
            ),
        ),
        errors=(
            r"'ImageDraw' object has no attribute '(multiline_)?textsize'",
            r"'(FreeType|Image)Font' object has no attribute '(getsize|getsize_multiline|getoffset)'",
        ),
    ),
    named(
        "pillow-thumbnail",
        "7.0",
        "`thumbnail` shrinks in two steps, and rounds its size",
        "image.thumbnail((64, 64))",
        naming("PIL.Image.Image.thumbnail", kind=PatchedMethod),
    ),
    named(
        "pillow-ellipse",
        "8.0",
        "an ellipse is drawn with other pixels",
        "draw.ellipse(box, fill=1)",
        naming("PIL.ImageDraw.ImageDraw.ellipse", kind=PatchedMethod),
    ),
    named(
        "pillow-palette",
        "9.2",
        '`convert("P")` picks other entries of the palette',
        'indexed = image.convert("P")',
        lambda text: PatchedMethod("PIL.Image.Image.convert", ":naming_palette", given=(text,)),
    ),
    named(
        "pillow-pad",
        "9.3",
        "`ImageOps.pad` rounds the size and place that it cut off",
        "square = ImageOps.pad(image, (64, 64))",
        naming("PIL.ImageOps.pad"),
    ),
)
