"""Attention and transformers that take a project's own parts, and its old masks."""

import functools
import inspect
from typing import Any

import torch

from torchcompat import effects
from torchcompat._typing import Function

_OWN_LAYER = "transformer-own-layer"


@functools.lru_cache(maxsize=256)
def _takes_hints(cls: Any) -> bool:
    if cls.forward.__module__.startswith("torch.") or not inspect.isfunction(cls.forward):
        return True
    parameters = inspect.signature(cls.forward).parameters.values()
    return any(each.name.endswith("is_causal") or each.kind is each.VAR_KEYWORD for each in parameters)


def _is_older(part: Any) -> bool:
    """Whether this module was written before torch passed hints such as `is_causal`."""
    is_python = isinstance(part, torch.nn.Module) and not hasattr(part, "_c")  # a scripted module has `_c`
    return is_python and not _takes_hints(part.__class__)


def _is_older_layer(layer: Any) -> bool:
    return _is_older(layer) or not hasattr(getattr(layer, "self_attn", None), "batch_first")


def init_encoder(original: Function, self: Any, encoder_layer: Any, *args: Any, **kwargs: Any) -> None:
    """torch looks inside a subclass of its own layer, which may have other parts."""
    is_subclass = isinstance(encoder_layer, torch.nn.TransformerEncoderLayer)
    if not is_subclass or (hasattr(encoder_layer, "norm_first") and not _is_older_layer(encoder_layer)):
        original(self, encoder_layer, *args, **kwargs)
    else:
        options = {**dict(zip(("num_layers", "norm"), args)), **kwargs, "enable_nested_tensor": False}
        original(self, torch.nn.ModuleList([encoder_layer]), **options)
        self.layers = torch.nn.ModuleList(holder[0] for holder in self.layers)


def _through_stack(stack: Any, output: Any, *memory: Any, **masks: Any) -> Any:
    effects.note(_OWN_LAYER)
    for layer in stack.layers:
        output = layer(output, *memory, **masks)
    return output if stack.norm is None else stack.norm(output)


def encode(
    original: Function,
    self: Any,
    src: Any,
    mask: Any = None,
    src_key_padding_mask: Any = None,
    *args: Any,
    **hints: Any,
) -> Any:
    if any(args) or any(hints.values()) or not any(map(_is_older_layer, self.layers)):
        return original(self, src, mask, src_key_padding_mask, *args, **hints)
    return _through_stack(self, src, src_mask=mask, src_key_padding_mask=src_key_padding_mask)


def decode(original: Function, self: Any, tgt: Any, memory: Any, *args: Any, **kwargs: Any) -> Any:
    names = ("tgt_mask", "memory_mask", "tgt_key_padding_mask", "memory_key_padding_mask")
    if _has_hints(args, kwargs, names) or not any(map(_is_older_layer, self.layers)):
        return original(self, tgt, memory, *args, **kwargs)
    masks = dict(zip(names, args), **kwargs)
    return _through_stack(self, tgt, memory, **{name: masks.get(name) for name in names})


def transform(original: Function, self: Any, src: Any, tgt: Any, *args: Any, **kwargs: Any) -> Any:
    names = [f"{part}_{kind}" for kind in ("mask", "key_padding_mask") for part in ("src", "tgt", "memory")]
    if _has_hints(args, kwargs, names) or not (_is_older(self.encoder) or _is_older(self.decoder)):
        return original(self, src, tgt, *args, **kwargs)
    effects.note(_OWN_LAYER)
    given = dict(zip(names, args), **kwargs)
    masks = {name: given.get(name) for name in names}
    memory = self.encoder(src, mask=masks.pop("src_mask"), src_key_padding_mask=masks.pop("src_key_padding_mask"))
    return self.decoder(tgt, memory, **masks)


def _has_hints(args: Any, kwargs: Any, masks: Any) -> bool:
    """Whether the caller passes more than the masks. torch's own `Transformer` passes hints that are not set."""
    others = {name: value for name, value in kwargs.items() if name not in masks}
    return len(args) > len(masks) or any(not name.endswith("is_causal") or value for name, value in others.items())


def encoder_layer(
    original: Function,
    self: Any,
    src: Any,
    src_mask: Any = None,
    src_key_padding_mask: Any = None,
    *args: Any,
    **hints: Any,
) -> Any:
    """torch's layer around a project's attention, which gets the masks as they were given."""
    if any(args) or any(hints.values()) or not _is_older(self.self_attn):
        return original(self, src, src_mask, src_key_padding_mask, *args, **hints)
    if self.norm_first:
        src = src + attend(original, self, self.norm1(src), src_mask, src_key_padding_mask)
        return src + self._ff_block(self.norm2(src))
    src = self.norm1(src + attend(original, self, src, src_mask, src_key_padding_mask))
    return self.norm2(src + self._ff_block(src))


def attend(
    original: Function, self: Any, x: Any, attn_mask: Any, key_padding_mask: Any, is_causal: bool = False
) -> Any:
    if not _is_older(self.self_attn):
        return original(self, x, attn_mask, key_padding_mask, is_causal)
    effects.note(_OWN_LAYER)
    return self.dropout1(self.self_attn(x, x, x, attn_mask=attn_mask, key_padding_mask=key_padding_mask)[0])


def attend_to_memory(
    original: Function, self: Any, x: Any, mem: Any, attn_mask: Any, key_padding_mask: Any, is_causal: bool = False
) -> Any:
    if not _is_older(self.multihead_attn):
        return original(self, x, mem, attn_mask, key_padding_mask, is_causal)
    effects.note(_OWN_LAYER)
    return self.dropout2(self.multihead_attn(x, mem, mem, attn_mask=attn_mask, key_padding_mask=key_padding_mask)[0])


def with_bool_masks(original: Function, *args: Any, **kwargs: Any) -> Any:
    """Nothing but a mask can be uint8 here."""
    return original(*map(_as_bool, args), **{name: _as_bool(value) for name, value in kwargs.items()})


def _as_bool(value: Any) -> Any:
    if not (isinstance(value, torch.Tensor) and value.dtype == torch.uint8):
        return value
    effects.note("attention-byte-mask")
    return value.bool()


def init_padded(original: Function, self: Any, encoder_layer: Any, *args: Any, **kwargs: Any) -> None:
    is_batch_first = getattr(getattr(encoder_layer, "self_attn", None), "batch_first", False)
    if is_batch_first and len(args) < 3 and "enable_nested_tensor" not in kwargs:
        effects.note("transformer-padded-zeros")
        kwargs["enable_nested_tensor"] = False
    original(self, encoder_layer, *args, **kwargs)


def reset_each_projection(original: Function, self: Any) -> None:
    if self.in_proj_weight is None:  # keys or values of another width, which torch 1.1 did not take
        original(self)
        return
    effects.note("attention-init")
    for weight in (*self.in_proj_weight.data.chunk(3), self.out_proj.weight):
        torch.nn.init.xavier_uniform_(weight)
    for bias in (self.in_proj_bias, self.out_proj.bias):
        if bias is not None:
            torch.nn.init.zeros_(bias)
    for bias in (self.bias_k, self.bias_v):
        if bias is not None:
            torch.nn.init.xavier_normal_(bias)


def init_without_output_bias(original: Function, self: Any, *args: Any, **kwargs: Any) -> None:
    state = torch.get_rng_state()
    original(self, *args, **kwargs)
    if self.in_proj_bias is None:
        effects.note("attention-stray-bias")
        torch.set_rng_state(state)  # the bias took numbers that belong to the weights
        self.out_proj = torch.nn.Linear(self.embed_dim, self.embed_dim, bias=False)
        self._reset_parameters()


def reset_with_output_bias(original: Function, self: Any) -> None:
    """The constructor draws nothing between the projection's weight and this call."""
    if self.out_proj.bias is None:
        effects.note("attention-output-bias")
        bound = self.embed_dim**-0.5
        self.out_proj.bias = torch.nn.Parameter(self.out_proj.weight.new_empty(self.embed_dim).uniform_(-bound, bound))
    original(self)
