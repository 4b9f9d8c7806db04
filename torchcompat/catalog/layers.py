"""Layers and autograd."""

from torchcompat.catalog import conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import AddArgument, Member, Pattern, Wrapped

_LAYERS = "torchcompat.legacy.layers"
_RESAMPLING = "torchcompat.legacy.resampling"
_ALIGN = AddArgument("align_corners=True", when=conditions.names_linear_mode)

RECORDS = (
    Break(
        id="grid-of-one",
        kind=Kind.SILENT,
        library="torch",
        since="1.3",
        summary="`affine_grid` puts the only point of an axis of length one at 0, not at -1",
        explanation="It concerns outputs of a single row or column, as when a signal is warped as an image.",
        before="F.affine_grid(theta, (n, c, 1, width))",
        after="F.affine_grid(theta, (n, c, 2, width), align_corners=True)[:, :1]",
        rules=(Wrapped("torch.nn.functional.affine_grid", f"{_RESAMPLING}:affine_grid_from_edge"),),
    ),
    Break(
        id="grid-corners",
        kind=Kind.SILENT,
        library="torch",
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
                f"{_RESAMPLING}:grid_sample",
                when=conditions.lacking("align_corners", 4),
            ),
            Wrapped(
                "torch.nn.functional.affine_grid",
                f"{_RESAMPLING}:affine_grid",
                when=conditions.lacking("align_corners", 2),
            ),
        ),
    ),
    Break(
        id="batchnorm-init",
        kind=Kind.SILENT,
        library="torch",
        since="1.2",
        summary="the weight of BatchNorm and InstanceNorm starts at one, not at random",
        explanation=(
            "The weight was drawn uniformly from 0 to 1. The draw also advanced the generator, so with the same seed "
            "every later layer now starts from other numbers too, even if the code sets this weight itself."
        ),
        before="norm = nn.BatchNorm2d(64)",
        after="norm = nn.BatchNorm2d(64)\nnn.init.uniform_(norm.weight)",
        rules=(
            Member(
                "torch.nn.modules.batchnorm._BatchNorm.reset_parameters",
                f"{_LAYERS}:reset_batch_norm",
                when=conditions.is_used,
            ),
            Member("torch.nn.modules.instancenorm._InstanceNorm.reset_parameters", f"{_LAYERS}:reset_instance_norm"),
            *(
                Pattern(f"torch.nn.BatchNorm{n}d", when=lambda site: site.constant("affine", 3) is not False)
                for n in "123"
            ),
            *(
                Pattern(f"torch.nn.InstanceNorm{n}d", when=lambda site: site.constant("affine", 3) is True)
                for n in "123"
            ),
        ),
    ),
    Break(
        id="upsample-corners",
        kind=Kind.SILENT,
        library="torch",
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
                f"{_RESAMPLING}:aligned_upsample",
                when=conditions.upsamples_unaligned(3),
                edit=_ALIGN,
            ),
            Member(
                "torch.nn.Upsample.forward",
                f"{_RESAMPLING}:aligned_layer",
                when=conditions.upsamples_unaligned(2),
                edit=_ALIGN,
            ),
        ),
        measured=False,
    ),
    Break(
        id="interpolate-scale",
        kind=Kind.SILENT,
        library="torch",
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
                f"{_RESAMPLING}:scale_from_sizes",
                when=conditions.scales_by_fraction(2),
            ),
            Wrapped(
                "torch.nn.functional.upsample", f"{_RESAMPLING}:scale_from_sizes", when=conditions.scales_by_fraction(2)
            ),
            Wrapped(
                "torch.nn.functional.upsample_nearest",
                f"{_RESAMPLING}:scale_from_sizes",
                when=conditions.scales_by_fraction(2),
            ),
            Member(
                "torch.nn.Upsample.forward",
                f"{_RESAMPLING}:layer_scale_from_sizes",
                when=conditions.scales_by_fraction(1),
            ),
        ),
    ),
    Break(
        id="interpolate-to-one",
        kind=Kind.SILENT,
        library="torch",
        since="1.10",
        summary="interpolating down to a single pixel samples the middle, not the first pixel",
        explanation="It concerns the linear and cubic modes, along each axis whose output has a length of one.",
        before='F.interpolate(image, (1, 8), mode="bilinear")',
        after='F.interpolate(image[:, :, :1], (1, 8), mode="bilinear")',
        rules=(
            Wrapped("torch.nn.functional.interpolate", f"{_RESAMPLING}:first_pixel", when=conditions.resizes_to_one(1)),
            Wrapped("torch.nn.functional.upsample", f"{_RESAMPLING}:first_pixel", when=conditions.resizes_to_one(1)),
            Member("torch.nn.Upsample.forward", f"{_RESAMPLING}:layer_first_pixel", when=conditions.resizes_to_one(0)),
        ),
    ),
    Break(
        id="dropout-training",
        kind=Kind.SILENT,
        library="torch",
        since="1.0",
        summary="`F.dropout` with no `training` drops elements; it used to do nothing",
        explanation=(
            "The default was `training=False`, so a model that left it out was trained and tested with no dropout. "
            "Now the same call drops elements, after `eval()` too."
        ),
        before="F.dropout(x, 0.5)",
        after="F.dropout(x, 0.5, training=False)",
        rules=tuple(
            Wrapped(
                f"torch.nn.functional.dropout{form}",
                f"{_LAYERS}:dropout",
                when=conditions.lacking("training", 2),
                edit=AddArgument("training=False", when=conditions.lacking("training", 2)),
            )
            for form in ("", "2d", "3d")
        ),
        measured=False,
    ),
    Break(
        id="legacy-function",
        kind=Kind.LOUD,
        library="torch",
        since="1.5",
        summary="an `autograd.Function` can no longer be made and called like a layer",
        explanation=(
            "`forward` and `backward` were ordinary methods, and settings went to the constructor. Now they are "
            "static and take a context, and settings go to `apply`, with a gradient of None for each."
        ),
        before="y = Reverse(gain)(x)",
        after="y = Reverse.apply(x, gain)  # with static forward(ctx, x, gain) and backward(ctx, grad)",
        rules=(
            Member(
                "torch.autograd.Function.__call__",
                "torchcompat.legacy.autograd:call_instance",
                when=conditions.is_instance_function,
            ),
        ),
        errors=(r"Legacy autograd function with non-static forward method",),
    ),
    Break(
        id="convnd-padding-mode",
        kind=Kind.LOUD,
        library="torch",
        since="1.1",
        summary="`_ConvNd.__init__` needs `padding_mode`",
        explanation="Custom convolutions, such as those with spectral norm, often extend this private base class.",
        before="super().__init__(inputs, outputs, kernel, stride, padding, dilation, False, (0, 0), groups, bias)",
        after=(
            'super().__init__(inputs, outputs, kernel, stride, padding, dilation, False, (0, 0), groups, bias, "zeros")'
        ),
        rules=(
            Member(
                "torch.nn.modules.conv._ConvNd.__init__",
                f"{_LAYERS}:init_convolution",
                when=conditions.lacking("padding_mode", 10),
            ),
        ),
        errors=(r"missing 1 required positional argument: 'padding_mode'",),
    ),
    Break(
        id="packed-lengths",
        kind=Kind.LOUD,
        library="torch",
        since="1.7",
        summary="`pack_padded_sequence` refuses lengths that are on the GPU",
        explanation="It copied them to the CPU by itself, and now leaves that to the caller.",
        before="pack_padded_sequence(batch, lengths)",
        after="pack_padded_sequence(batch, lengths.cpu())",
        rules=(
            Wrapped(
                "torch.nn.utils.rnn.pack_padded_sequence",
                f"{_LAYERS}:pack_padded_sequence",
                when=lambda site: site.mentions(site.inference.definition(site.argument("lengths", 1)), "cuda"),
            ),
        ),
        errors=(r"'lengths' argument should be a 1D CPU int64 tensor",),
        measured=False,
    ),
)
