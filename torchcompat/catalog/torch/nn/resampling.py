"""Resizing and warping with the sampling positions of old."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import AddArgument, PatchedMethod, When, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_LINEAR_MODES = ("linear", "bilinear", "trilinear")


def upsamples_unaligned(mode_position: int) -> When:
    def holds(site: "Site") -> bool:
        mode = site.constant("mode", mode_position)
        is_linear = mode in _LINEAR_MODES or (mode is ... and site.argument("mode", mode_position) is not None)
        return is_linear and site.lacks("align_corners", mode_position + 1)

    return holds


def names_linear_mode(site: "Site") -> bool:
    return any(site.constant("mode", position) in _LINEAR_MODES for position in (2, 3))


def scales_by_fraction(position: int) -> When:
    def holds(site: "Site") -> bool:
        factor = site.constant("scale_factor", position)
        if site.passes("recompute_scale_factor"):
            return False
        if factor is ...:
            return site.value("scale_factor", position).floating
        return any(isinstance(part, float) and part % 1 for part in (factor if isinstance(factor, tuple) else [factor]))

    return holds


def resizes_to_one(position: int) -> When:
    def holds(site: "Site") -> bool:
        size = site.constant("size", position)
        return 1 in (size if isinstance(size, tuple) else [size]) and names_linear_mode(site)

    return holds


def spells_linear_mode(site: "Site") -> bool:
    """A variable may also hold "nearest", which refuses `align_corners`."""
    return any(site.literal(site.argument("mode", position)) in _LINEAR_MODES for position in (2, 3))


_ALIGN = AddArgument("align_corners=True", when=spells_linear_mode)


RECORDS = (
    Break(
        id="grid-of-one",
        kind=Kind.SILENT,
        since="1.3",
        summary="`affine_grid` puts the only point of an axis of length one at 0, not at -1",
        explanation="It concerns outputs of a single row or column, as when a signal is warped as an image.",
        before="F.affine_grid(theta, (n, c, 1, width))",
        after="F.affine_grid(theta, (n, c, 2, width), align_corners=True)[:, :1]",
        rules=(Wrapped("torch.nn.functional.affine_grid", ":affine_grid_from_edge", when=_conditions.only_in_a_run),),
        warnings=(r"affine_grid behavior has changed for unit-size grids",),
        link="https://github.com/pytorch/pytorch/pull/24929",
    ),
    Break(
        id="grid-corners",
        kind=Kind.SILENT,
        since="1.4",
        summary="`grid_sample` and `affine_grid` no longer align corners by default",
        explanation=(
            "The coordinates -1 and 1 were the centres of the corner pixels, and are now their outer edges. A grid "
            "built for the old meaning samples up to half a pixel off, which blurs every warp and fades its border."
        ),
        before="F.grid_sample(image, grid)",
        after="F.grid_sample(image, grid, align_corners=True)",
        rules=(
            Wrapped(
                "torch.nn.functional.grid_sample",
                ":grid_sample",
                when=_conditions.lacking("align_corners", 4),
            ),
            Wrapped(
                "torch.nn.functional.affine_grid",
                ":affine_grid",
                when=_conditions.lacking("align_corners", 2),
            ),
        ),
        warnings=(r"Default grid_sample and affine_grid behavior has changed",),
        depth=10,
        link="https://github.com/pytorch/pytorch/pull/24929",
    ),
    Break(
        id="upsample-corners",
        kind=Kind.SILENT,
        since="0.4",
        summary="linear, bilinear and trilinear upsampling no longer aligns corners by default",
        explanation=(
            "The corner pixels of input and output were made to coincide. Now the outer edges are, so weights that "
            "were trained with the old layer see features shifted by up to half an input pixel."
        ),
        before='nn.Upsample(scale_factor=2, mode="bilinear")',
        after='nn.Upsample(scale_factor=2, mode="bilinear", align_corners=True)',
        rules=(
            Wrapped(
                "torch.nn.functional.upsample",
                ":aligned_upsample",
                when=upsamples_unaligned(3),
                edit=_ALIGN,
            ),
            PatchedMethod(
                "torch.nn.Upsample.forward",
                ":aligned_layer",
                when=upsamples_unaligned(2),
                edit=_ALIGN,
            ),
        ),
        warnings=(r"Default upsampling behavior when mode=\w+ is changed",),
        link="https://github.com/pytorch/pytorch/pull/5927",
    ),
    Break(
        id="interpolate-scale",
        kind=Kind.SILENT,
        since="1.6",
        summary="`interpolate` samples by `scale_factor` itself, not by the ratio of the rounded sizes",
        explanation=(
            "The factor only chose the output's size, and the input was stretched to fill it. Now the factor places "
            "the samples too. The results differ wherever size times factor is no whole number."
        ),
        before="F.interpolate(image, scale_factor=0.3)",
        after="F.interpolate(image, scale_factor=0.3, recompute_scale_factor=True)",
        rules=(
            Wrapped(
                "torch.nn.functional.interpolate",
                ":scale_from_sizes",
                when=scales_by_fraction(2),
            ),
            Wrapped("torch.nn.functional.upsample", ":scale_from_sizes", when=scales_by_fraction(2)),
            Wrapped(
                "torch.nn.functional.upsample_nearest",
                ":scale_from_sizes",
                when=scales_by_fraction(2),
            ),
            PatchedMethod(
                "torch.nn.Upsample.forward",
                ":layer_scale_from_sizes",
                when=scales_by_fraction(1),
            ),
        ),
        warnings=(
            r"The default behavior for interpolate/upsample with float scale_factor",
            r"please set recompute_scale_factor=True",
        ),
        depth=10,
        link="https://github.com/pytorch/pytorch/pull/39453",
    ),
    Break(
        id="interpolate-to-one",
        kind=Kind.SILENT,
        since="1.10",
        summary="interpolating down to a single pixel samples the middle, not the first pixel",
        explanation="It concerns the linear and cubic modes, along each axis whose output has a length of one.",
        before='F.interpolate(image, (1, 8), mode="bilinear")',
        after='F.interpolate(image[:, :, :1], (1, 8), mode="bilinear")',
        rules=(
            Wrapped("torch.nn.functional.interpolate", ":first_pixel", when=resizes_to_one(1)),
            Wrapped("torch.nn.functional.upsample", ":first_pixel", when=resizes_to_one(1)),
            PatchedMethod("torch.nn.Upsample.forward", ":layer_first_pixel", when=resizes_to_one(0)),
        ),
        depth=20,
    ),
)
