"""Whole models pickled by an older torch, which lack the attributes that its layers have gained since."""

import inspect
from typing import Any, Callable, Dict

from torch import nn

from torchcompat import effects

# For each class, the constructor's newer options, set to do what the layer did without them.
_NEWER_OPTIONS: Dict[str, Dict[str, Any]] = {
    "AvgPool2d": {"divisor_override": None},
    "AvgPool3d": {"divisor_override": None},
    "CTCLoss": {"zero_infinity": False},
    "CrossEntropyLoss": {"label_smoothing": 0.0},
    "EmbeddingBag": {"padding_idx": None, "include_last_offset": False},
    "GELU": {"approximate": "none"},
    "Hardsigmoid": {"inplace": False},
    "Hardswish": {"inplace": False},
    "KLDivLoss": {"log_target": False},
    "MultiheadAttention": {"batch_first": False},
    "SmoothL1Loss": {"beta": 1.0},
    "Transformer": {"batch_first": False},
    "TransformerDecoderLayer": {"norm_first": False},
    "TransformerEncoderLayer": {"norm_first": False},
    "Upsample": {"recompute_scale_factor": None, "align_corners": None},
    "_BatchNorm": {"track_running_stats": True},
}


def restore(original: Callable[..., None], module: Any, state: Dict[str, Any]) -> None:
    """Wraps `Module.__setstate__`, which each layer's own calls before it reads any attribute."""
    original(module, state)
    added = {name: value for name, value in _expected(module).items() if name not in vars(module)}
    if isinstance(module, nn.Upsample) and module.size is not None and vars(module).get("recompute_scale_factor"):
        added["recompute_scale_factor"] = None  # torch's own repair sets it, and `forward` then rejects it
    if added:
        effects.note("pickled-modules")
        vars(module).update(added)


def _expected(module: Any) -> Dict[str, Any]:
    expected: Dict[str, Any] = {}
    for cls in type(module).__mro__:
        if cls.__module__.startswith("torch.nn.") and cls.__name__ in _NEWER_OPTIONS:
            accepted = inspect.signature(vars(cls)["__init__"]).parameters
            expected.update((name, value) for name, value in _NEWER_OPTIONS[cls.__name__].items() if name in accepted)
    if _needs(module, nn.RNNBase, "_flat_weights_names"):
        names = [name for layer in module._all_weights for name in layer if isinstance(name, str)]
        expected.update(_flat_weights_names=names, _flat_weights=[getattr(module, name, None) for name in names])
    if _needs(module, nn.modules.conv._ConvNd, "_reversed_padding_repeated_twice"):
        expected["_reversed_padding_repeated_twice"] = [side for side in reversed(module.padding) for _ in range(2)]
    if _needs(module, nn.ParameterList, "_size"):
        expected["_size"] = len(module._parameters)
    if _needs(module, nn.ParameterDict, "_keys"):
        expected["_keys"] = dict.fromkeys(module._parameters)
    if _needs(module, nn.MultiheadAttention, "kdim"):
        expected.update(kdim=module.embed_dim, vdim=module.embed_dim)
    if _needs(module, nn.TransformerEncoderLayer, "activation_relu_or_gelu"):
        expected["activation_relu_or_gelu"] = 0  # keeps it off the fused path
    return expected


def _needs(module: Any, cls: Any, attribute: str) -> bool:
    """Whether `module` is a `cls` that lacks `attribute`, and the installed torch's constructor sets it."""
    if not isinstance(module, cls) or attribute in vars(module):
        return False
    return attribute in inspect.unwrap(cls.__init__).__code__.co_names
