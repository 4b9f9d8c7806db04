"""Convolutions: their padding, kernels, initial weights and private methods."""

import ast
from typing import TYPE_CHECKING, Tuple

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import MissingAttribute, PatchedMethod, Pattern, RewrittenMethod, Rule, When, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_BASE = "torch.nn.modules.conv._ConvNd"


def _layers(kind: str, when: When) -> Tuple[Rule, ...]:
    return tuple(Pattern(f"torch.nn.{kind}{n}d", when=when) for n in "123")


def _output_padding(use: str, when: When) -> Tuple[Rule, ...]:
    return tuple(RewrittenMethod(f"torch.nn.ConvTranspose{n}d._output_padding", use, when=when) for n in "123")


def lacks_the_rank(site: "Site") -> bool:
    return site.lacks("num_spatial_dims", 5) or site.mentions(site.argument("", 5), "dilation")


def has_a_padding_mode(site: "Site") -> object:
    mode = site.constant("padding_mode", 8)
    return (site.passes("padding_mode") and _conditions.MAYBE) if mode is ... else mode != "zeros"


def has_a_bool_for_a_size(site: "Site") -> bool:
    sizes = (site.constant(name, place) for place, name in enumerate(("stride", "padding", "dilation"), 3))
    return any(isinstance(size, bool) for size in sizes)


def has_a_pair_for_a_kernel(site: "Site") -> bool:
    kernel = site.inference.definition(site.argument("kernel_size", 2))
    return isinstance(kernel, (ast.Tuple, ast.List)) and len(kernel.elts) > 1


def is_grouped(site: "Site") -> bool:
    return site.argument("groups", 6) is not None and site.constant("groups", 6) != 1


RECORDS = (
    Break(
        id="convnd-padding-mode",
        kind=Kind.LOUD,
        since="1.1",
        summary="`_ConvNd.__init__` needs `padding_mode`",
        explanation="Custom convolutions, such as those with spectral norm, often extend this private base class.",
        before="super().__init__(inputs, outputs, kernel, stride, padding, dilation, False, (0, 0), groups, bias)",
        after=(
            'super().__init__(inputs, outputs, kernel, stride, padding, dilation, False, (0, 0), groups, bias, "zeros")'
        ),
        rules=(PatchedMethod(f"{_BASE}.__init__", ":init_with_zeros", when=_conditions.lacking("padding_mode", 10)),),
        errors=(r"missing 1 required positional argument: 'padding_mode'",),
        signs=("_ConvNd",),
    ),
    Break(
        id="conv-padding",
        kind=Kind.SILENT,
        since="1.5",
        written_from="1.1",
        summary='a convolution\'s circular padding is twice as wide, and "reflect" no longer means zeros',
        explanation=(
            'With `padding_mode="circular"`, `padding` was the total over both sides, and a total of 1 added nothing. '
            'Every other mode, even "reflect" or a word that torch never knew, padded with zeros.'
        ),
        before='nn.Conv1d(8, 8, 3, padding=2, padding_mode="circular")',
        after='nn.Conv1d(8, 8, 3, padding=1, padding_mode="circular")',
        rules=(PatchedMethod(f"{_BASE}.__init__", ":init_with_old_padding"), *_layers("Conv", has_a_padding_mode)),
        errors=(r"padding_mode must be one of",),
        depth=20,
        link="https://github.com/pytorch/pytorch/pull/31784",
    ),
    Break(
        id="conv-bool-size",
        kind=Kind.LOUD,
        since="1.9",
        summary="a convolution refuses True or False as its padding, stride or dilation",
        explanation="They counted as 1 and 0. It happens where a value meant for `bias` was passed in the wrong place.",
        before="nn.Conv2d(8, 8, 1, 1, False)",
        after="nn.Conv2d(8, 8, 1, 1, 0)",
        rules=(PatchedMethod(f"{_BASE}.__init__", ":init_with_ints"), *_layers("Conv", has_a_bool_for_a_size)),
        errors=(r"conv\dd\(\) received an invalid combination of arguments",),
        depth=30,
    ),
    Break(
        id="conv1d-kernel",
        kind=Kind.LOUD,
        since="1.11",
        summary="`Conv1d` with a pair as its kernel size no longer works as a 2-D convolution",
        explanation="The weight's shape alone decided how many dimensions were convolved.",
        before="nn.Conv1d(32, 32, kernel_size=(1, 2))",
        after="nn.Conv2d(32, 32, kernel_size=(1, 2))",
        rules=(
            PatchedMethod("torch.nn.Conv1d.forward", ":conv1d_layer", when=has_a_pair_for_a_kernel),
            PatchedMethod("torch.nn.ConvTranspose1d.forward", ":transposed_layer", when=has_a_pair_for_a_kernel),
            Wrapped("torch.nn.functional.conv1d", ":conv1d"),
            Wrapped("torch.nn.functional.conv_transpose1d", ":conv_transpose1d"),
        ),
        errors=(r"Expected 2D \(unbatched\) or 3D \(batched\) input to conv(_transpose)?1d, but got input of size",),
    ),
    Break(
        id="conv-init",
        kind=Kind.SILENT,
        since="1.0",
        summary="transposed and grouped convolutions start from weights of another scale",
        explanation=(
            "The range of weight and bias went by `in_channels`. Now it goes by the weight's second dimension: the "
            "channels of one group, or a transposed layer's outputs. A depthwise layer of 64 channels starts 8 "
            "times as large."
        ),
        before="conv = nn.Conv2d(64, 64, 3, groups=64, bias=False)",
        after="conv = nn.Conv2d(64, 64, 3, groups=64, bias=False)\nnn.init.uniform_(conv.weight, -1 / 24, 1 / 24)",
        rules=(
            PatchedMethod(f"{_BASE}.reset_parameters", ":reset_by_input_channels"),
            *_layers("Conv", is_grouped),
            *_layers("ConvTranspose", _conditions.is_called),
        ),
        link="https://github.com/pytorch/pytorch/pull/9038",
    ),
    Break(
        id="conv-forward",
        kind=Kind.LOUD,
        since="1.5",
        summary="`Conv2d.conv2d_forward` is now `_conv_forward`",
        explanation="Subclasses that mask, quantise or standardise their weight call it to do the convolution.",
        before="y = self.conv2d_forward(x, weight)",
        after="y = self._conv_forward(x, weight, self.bias)",
        rules=(MissingAttribute("torch.nn.Conv2d.conv2d_forward", ":conv2d_forward"),),
        errors=(r"object has no attribute 'conv2d_forward'",),
    ),
    Break(
        id="conv-forward-bias",
        kind=Kind.LOUD,
        since="1.8",
        summary="`Conv2d._conv_forward` needs the bias",
        explanation="It took the layer's own.",
        before="y = self._conv_forward(x, weight)",
        after="y = self._conv_forward(x, weight, self.bias)",
        rules=(
            RewrittenMethod("torch.nn.Conv2d._conv_forward", ":with_own_bias", when=_conditions.lacking("bias", 2)),
        ),
        errors=(r"_conv_forward\(\) missing 1 required positional argument: 'bias'",),
    ),
    Break(
        id="conv-output-padding",
        kind=Kind.LOUD,
        since="1.0",
        summary="a transposed convolution's `_output_padding` needs its stride, padding and kernel size",
        explanation="Subclasses with a `forward` of their own call it. It took the layer's own.",
        before="self._output_padding(x, output_size)",
        after="self._output_padding(x, output_size, self.stride, self.padding, self.kernel_size, 2)",
        rules=_output_padding(":with_own_sizes", _conditions.lacking("stride", 2)),
        errors=(r"_output_padding\(\) missing [34] required positional arguments",),
    ),
    Break(
        id="conv-output-rank",
        kind=Kind.LOUD,
        since="1.12",
        summary="a transposed convolution's `_output_padding` needs the number of dimensions",
        explanation="Subclasses with a `forward` of their own call it. The new argument comes before `dilation`.",
        before="self._output_padding(x, output_size, self.stride, self.padding, self.kernel_size)",
        after="self._output_padding(x, output_size, self.stride, self.padding, self.kernel_size, 2)",
        rules=_output_padding(":with_own_rank", lacks_the_rank),
        errors=(r"_output_padding\(\) missing 1 required positional argument: 'num_spatial_dims'",),
        depth=10,
    ),
)
