"""Attention and transformers."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_ATTENTION = "torch.nn.MultiheadAttention"


def stacks_its_own_layer(site: "Site") -> bool:
    layer = site.inference.definition(site.call.args[0] if site.call and site.call.args else None)
    maker = site.inference.definition(layer.func) if isinstance(layer, ast.Call) else None
    is_own = maker is not None and not site.names.of(maker).startswith("torch.")
    return is_own and not any(argument.arg.endswith("is_causal") for argument in site.scopes.nodes(ast.arg))


def is_given_a_byte_mask(site: "Site") -> bool:
    words = site.call.keywords if site.call else []
    return any((word.arg or "").endswith("mask") and site.inference.of(word.value).byte for word in words)


def is_given_a_padding_mask(site: "Site") -> bool:
    words = {word.arg for word in site.scopes.nodes(ast.keyword)}
    return _conditions.is_called(site) and {"batch_first", "src_key_padding_mask"} <= words


RECORDS = (
    Break(
        id="transformer-own-layer",
        kind=Kind.LOUD,
        since="2.0",
        until="2.1",
        summary="torch's transformers pass `is_causal` to a project's own layer, and read its `self_attn`",
        explanation=(
            "A stack only called each layer with the masks. Now it looks inside the first, turns bool masks into "
            "floats, and passes hints that an older layer, encoder or attention does not take."
        ),
        before="def forward(self, src, src_mask=None, src_key_padding_mask=None):\n    ...",
        after="def forward(self, src, src_mask=None, src_key_padding_mask=None, is_causal=False):\n    ...",
        rules=(
            PatchedMethod("torch.nn.TransformerEncoder.__init__", ":init_encoder"),
            PatchedMethod("torch.nn.TransformerEncoder.forward", ":encode", when=stacks_its_own_layer),
            PatchedMethod("torch.nn.TransformerDecoder.forward", ":decode", when=stacks_its_own_layer),
            PatchedMethod("torch.nn.Transformer.forward", ":transform", when=_conditions.passing("custom_encoder")),
            PatchedMethod("torch.nn.TransformerEncoderLayer.forward", ":encoder_layer"),
            PatchedMethod("torch.nn.TransformerDecoderLayer._sa_block", ":attend"),
            PatchedMethod("torch.nn.TransformerDecoderLayer._mha_block", ":attend_to_memory"),
        ),
        errors=(
            r"unexpected keyword argument '(\w+_)?is_causal'",
            r"object has no attribute '(self_attn|batch_first|norm_first)'",
        ),
        signs=("Transformer", "TransformerEncoder", "TransformerDecoder", "TransformerEncoderLayer"),
    ),
    Break(
        id="attention-byte-mask",
        kind=Kind.LOUD,
        since="1.13",
        summary="attention refuses uint8 masks",
        explanation="A uint8 mask meant what a bool one means: a position that is set is not attended to.",
        before="attention(x, x, x, key_padding_mask=is_padding.byte())",
        after="attention(x, x, x, key_padding_mask=is_padding.bool())",
        rules=(
            *(
                PatchedMethod(
                    f"torch.nn.{name}.forward", ":with_bool_masks", when=_conditions.where_applied(is_given_a_byte_mask)
                )
                for name in (
                    "MultiheadAttention",
                    "TransformerDecoder",
                    "TransformerEncoder",
                    "TransformerEncoderLayer",
                )
            ),
            Wrapped("torch.nn.functional.multi_head_attention_forward", ":with_bool_masks", when=is_given_a_byte_mask),
        ),
        errors=(r"only bool and floating types of \w*mask are supported",),
        depth=5,
    ),
    Break(
        id="transformer-padded-zeros",
        kind=Kind.SILENT,
        since="1.13",
        written_from="1.9",
        summary="in evaluation, `TransformerEncoder` gives zeros at padded positions",
        explanation=(
            "With `batch_first` and a padding mask it now leaves those positions out. A model that pools over all "
            "positions is then evaluated on other features than it was trained on."
        ),
        before="nn.TransformerEncoder(layer, 6)",
        after="nn.TransformerEncoder(layer, 6, enable_nested_tensor=False)",
        rules=(PatchedMethod("torch.nn.TransformerEncoder.__init__", ":init_padded", when=is_given_a_padding_mask),),
        depth=10,
    ),
    Break(
        id="attention-init",
        kind=Kind.SILENT,
        since="1.2",
        summary="`MultiheadAttention` starts from smaller weights than in torch 1.1",
        explanation=(
            "The projections of queries, keys, values and the output each had Xavier's initialisation. Now the first "
            "three get it as one matrix, and the last keeps that of `Linear`."
        ),
        before="attention = nn.MultiheadAttention(8, 2)",
        after="attention = nn.MultiheadAttention(8, 2)\n"
        "for weight in (*attention.in_proj_weight.data.chunk(3), attention.out_proj.weight):\n"
        "    nn.init.xavier_uniform_(weight)",
        rules=(PatchedMethod(f"{_ATTENTION}._reset_parameters", ":reset_each_projection", when=_conditions.is_called),),
        link="https://github.com/pytorch/pytorch/pull/21288",
    ),
    Break(
        id="attention-stray-bias",
        kind=Kind.SILENT,
        since="1.6",
        mended="1.9",
        summary="`MultiheadAttention(bias=False)` has an output bias on torch 1.6 to 1.8",
        explanation="Its last projection keeps a bias, which starts at random and is in no older checkpoint.",
        before="attention = nn.MultiheadAttention(8, 2, bias=False)",
        after="attention = nn.MultiheadAttention(8, 2, bias=False)\nattention.out_proj = nn.Linear(8, 8, bias=False)",
        rules=(PatchedMethod(f"{_ATTENTION}.__init__", ":init_without_output_bias", when=_conditions.only_in_a_run),),
        link="https://github.com/pytorch/pytorch/pull/38211",
    ),
    Break(
        id="attention-output-bias",
        kind=Kind.SILENT,
        since="1.9",
        written_from="1.6",
        summary="`MultiheadAttention(bias=False)` no longer has the output bias of torch 1.6 to 1.8",
        explanation="Its last projection kept a bias, which started at random, was trained, and is in the checkpoints.",
        before="attention = nn.MultiheadAttention(8, 2, bias=False)",
        after="attention = nn.MultiheadAttention(8, 2, bias=False)\nattention.out_proj = nn.Linear(8, 8)",
        rules=(
            PatchedMethod(
                f"{_ATTENTION}._reset_parameters",
                ":reset_with_output_bias",
                when=lambda site: site.constant("bias", 3) is False,
            ),
        ),
        errors=(r'Unexpected key\(s\) in state_dict: .*out_proj\.bias"',),
        signs=("MultiheadAttention",),
        depth=1,
    ),
)
