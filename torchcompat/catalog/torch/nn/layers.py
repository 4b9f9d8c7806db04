"""Layers: initial values, arguments and state dicts."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Pattern, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def names_with_a_dot(site: "Site") -> bool:
    name = site.argument("name", 0)
    name = name.left if isinstance(name, ast.BinOp) else name
    return site.mentions(name, ".") and not site.mentions(name, "replace", "split")


def has_lengths_on_the_gpu(site: "Site") -> object:
    lengths = site.inference.definition(site.argument("lengths", 1))
    if lengths is None or site.mentions(lengths, "cpu", "tolist", "numpy", whole=True):
        return False
    inputs = (site.inference.definition(node) for node in ast.walk(lengths) if isinstance(node, ast.Name))
    return any(site.mentions(node, "cuda") for node in (lengths, *inputs)) or _conditions.MAYBE


RECORDS = (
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
            PatchedMethod(
                "torch.nn.modules.batchnorm._BatchNorm.reset_parameters",
                ":reset_batch_norm",
                when=_conditions.is_used,
            ),
            PatchedMethod("torch.nn.modules.instancenorm._InstanceNorm.reset_parameters", ":reset_instance_norm"),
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
            PatchedMethod(
                "torch.nn.modules.conv._ConvNd.__init__",
                ":init_convolution",
                when=_conditions.lacking("padding_mode", 10),
            ),
        ),
        errors=(r"missing 1 required positional argument: 'padding_mode'",),
        signs=("_ConvNd",),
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
                ":pack_padded_sequence",
                when=has_lengths_on_the_gpu,
            ),
        ),
        errors=(r"'lengths' argument should be a 1D CPU int64 tensor",),
        measured=False,
    ),
    Break(
        id="dotted-module-name",
        kind=Kind.EXPLAINED,
        library="torch",
        since="0.4",
        summary="a module's name can't contain a dot",
        explanation=(
            "Early DenseNets named their layers so. The names are also the keys of their checkpoints, so both must "
            "change together."
        ),
        before='self.add_module("norm.1", nn.BatchNorm2d(64))',
        after='self.add_module("norm1", nn.BatchNorm2d(64))  # and rename the keys of the checkpoint',
        rules=(Pattern(".add_module", when=names_with_a_dot),),
        errors=(r"module name can\\?'t contain \"\.\"",),
        measured=False,
    ),
    Break(
        id="instancenorm-checkpoint",
        kind=Kind.EXPLAINED,
        library="torch",
        since="0.4",
        summary="InstanceNorm no longer keeps the running statistics that old checkpoints hold",
        explanation=(
            "Whether to drop them or to use them depends on how the model was evaluated, so the checkpoint or the "
            "layer must change: delete the keys, or pass `track_running_stats=True`."
        ),
        before="model.load_state_dict(state)",
        after='model.load_state_dict({key: value for key, value in state.items() if ".running_" not in key})',
        errors=(r"Unexpected running stats buffer\(s\)",),
        measured=False,
    ),
)
