"""Whole models pickled by an older torch, which lack the attributes that its layers have gained since."""

import inspect
from typing import Any, Callable, Dict, List

from torch import nn

from torchcompat import effects

# For each class, its newer attributes, set to do what the layer did without them.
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
    "RNNBase": {"proj_size": 0},
    "SmoothL1Loss": {"beta": 1.0},
    "Transformer": {"batch_first": False},
    "TransformerDecoderLayer": {"norm_first": False},
    "TransformerEncoder": {"enable_nested_tensor": False},
    "TransformerEncoderLayer": {"norm_first": False, "activation_relu_or_gelu": 0},
    "Upsample": {"recompute_scale_factor": None},
    "_ConvNd": {"padding_mode": "zeros"},
}


def restore(original: Callable[..., None], module: Any, state: Dict[str, Any]) -> None:
    """Wraps `Module.__setstate__`, which a layer's own calls before it reads any attribute."""
    original(module, state)
    added: Dict[str, Any] = {}
    for cls in type(module).__mro__:
        if cls.__module__.startswith("torch.nn."):
            for name, value in _newer_attributes(cls, module).items():
                if not hasattr(module, name) and _is_used_by(cls, name):
                    added[name] = value
    if isinstance(module, nn.Upsample) and state.get("size") is not None and state.get("recompute_scale_factor"):
        added["recompute_scale_factor"] = None  # torch's own repair sets it, and `forward` then rejects it
    if _is_before_padding_modes(state) and "_reversed_padding_repeated_twice" in added:
        added["padding_mode"] = "circular" if state.get("padding_mode") == "circular" else "zeros"
    if added:
        effects.note("pickled-modules")
        vars(module).update(added)


def _newer_attributes(cls: Any, module: Any) -> Dict[str, Any]:
    saved, class_name = vars(module), cls.__name__
    # Where torch repairs an attribute itself, it first looks for it by name.
    repaired_by_torch = inspect.unwrap(cls.__setstate__).__code__.co_consts if class_name in _NEWER_OPTIONS else ()
    attributes = {
        key: value for key, value in _NEWER_OPTIONS.get(class_name, {}).items() if key not in repaired_by_torch
    }
    if class_name == "RNNBase" and "_flat_weights_names" not in saved:
        names = [name for layer in saved.get("_all_weights", ()) for name in layer if isinstance(name, str)]
        attributes.update(_flat_weights_names=names, _flat_weights=[getattr(module, name, None) for name in names])
    elif class_name == "_ConvNd" and isinstance(saved.get("padding"), (tuple, list)):
        attributes["_reversed_padding_repeated_twice"] = _padding_of_each_side(saved)
    elif class_name == "ParameterList":
        attributes["_size"] = len(module._parameters)
    elif class_name == "ParameterDict":
        attributes["_keys"] = dict.fromkeys(module._parameters)
    elif class_name == "MultiheadAttention":
        attributes.update(kdim=saved.get("embed_dim"), vdim=saved.get("embed_dim"))
    return attributes


def _is_before_padding_modes(saved: Dict[str, Any]) -> bool:
    """Up to torch 1.4, a convolution took any mode but "circular" for "zeros"."""
    return not any(name.endswith("padding_repeated_twice") for name in saved)


def _padding_of_each_side(saved: Dict[str, Any]) -> List[int]:
    sizes = saved["padding"][::-1]
    if not (_is_before_padding_modes(saved) and saved.get("padding_mode") == "circular"):
        return [size for size in sizes for _ in range(2)]
    # The two sides shared the padding, and a total of one padded nothing.
    return [0 if size == 1 else side for size in sizes for side in ((size + 1) // 2, size // 2)]


def _is_used_by(cls: Any, name: str) -> bool:
    """Whether the installed torch's class knows the attribute yet."""
    methods = (inspect.unwrap(value) for value in vars(cls).values() if inspect.isfunction(value))
    return any(name in method.__code__.co_names for method in methods)
