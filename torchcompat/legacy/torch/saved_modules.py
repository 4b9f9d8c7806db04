"""Whole models pickled by an older torch, which lack the attributes that its layers have gained since."""

import inspect
import warnings
from collections import OrderedDict
from typing import Any, Callable, Dict, List

import torch
from torch import nn

from torchcompat import context, effects
from torchcompat.legacy._safe_pickle import portable
from torchcompat.legacy.torchvision import saved_models

# For each class, its newer attributes, set to do what the layer did without them.
_NEWER_OPTIONS: Dict[str, Dict[str, Any]] = {
    "AvgPool2d": {"divisor_override": None},
    "AvgPool3d": {"divisor_override": None, "padding": 0, "ceil_mode": False, "count_include_pad": True},
    "BCEWithLogitsLoss": {"pos_weight": None},
    "CTCLoss": {"zero_infinity": False},
    "CrossEntropyLoss": {"label_smoothing": 0.0, "ignore_index": -100},
    "EmbeddingBag": {"padding_idx": None, "include_last_offset": False, "sparse": False},
    "GELU": {"approximate": "none"},
    "Hardsigmoid": {"inplace": False},
    "Hardswish": {"inplace": False},
    "KLDivLoss": {"log_target": False},
    "MultiheadAttention": {"batch_first": False},
    "NLLLoss": {"ignore_index": -100},
    "PairwiseDistance": {"keepdim": True},
    "PoissonNLLLoss": {"eps": 0.0},
    "RNNBase": {"proj_size": 0},
    "SmoothL1Loss": {"beta": 1.0},
    "Transformer": {"batch_first": False},
    "TransformerDecoderLayer": {"norm_first": False},
    "TransformerEncoder": {"enable_nested_tensor": False},
    "TransformerEncoderLayer": {"norm_first": False, "activation_relu_or_gelu": 0},
    "Upsample": {"recompute_scale_factor": None},
    "_BatchNorm": {"track_running_stats": True},
    "_ConvNd": {"padding_mode": "zeros"},
    "_DropoutNd": {"inplace": False},
}
_BUFFERS = ("num_batches_tracked", "pos_weight")


def restore(original: Callable[..., None], module: Any, state: Dict[str, Any]) -> None:
    """Wraps `Module.__setstate__`, which a layer's own calls before it reads any attribute."""
    original(module, state)
    added: Dict[str, Any] = {}
    for cls in type(module).__mro__:
        if cls.__module__.startswith("torch.nn."):
            newer = _newer_attributes(cls, module)
        elif cls.__module__.startswith("torchvision."):
            newer = saved_models.newer_attributes(cls.__name__, module)
            if saved_models.rearrange(cls, module):
                effects.note("pickled-modules")
        else:
            continue
        for name, value in newer.items():
            if not hasattr(module, name) and _is_used_by(cls, name):
                added.setdefault(name, value)
    if isinstance(module, nn.DataParallel) and state.get("device_ids"):
        added.update((name, value) for name, value in _devices(state).items() if state.get(name) != value)
    if isinstance(module, nn.modules.loss._Loss) and state.get("reduction") == "elementwise_mean":
        added["reduction"] = "mean"
    if isinstance(module, nn.Upsample) and state.get("size") == (None, None):
        added["size"] = None
    if isinstance(module, nn.Upsample) and state.get("size") is not None and state.get("recompute_scale_factor"):
        added["recompute_scale_factor"] = None  # torch's own repair sets it, and `forward` then rejects it
    if _is_before_padding_modes(state) and "_reversed_padding_repeated_twice" in added:
        added["padding_mode"] = "circular" if state.get("padding_mode") == "circular" else "zeros"
    if added:
        effects.note("pickled-modules")
    for name, value in added.items():
        if isinstance(value, nn.Dropout):  # it must follow `eval`; before the last layer, which old code cuts off
            layers = list(module._modules.items())
            module._modules = OrderedDict([*layers[:-1], (name, value.train(module.training)), *layers[-1:]])
        else:  # other layers stay out of `children()`
            (module._buffers if name in _BUFFERS else vars(module))[name] = value


def _devices(saved: Dict[str, Any]) -> Dict[str, Any]:
    """Those of a `DataParallel`'s that this machine has. With none, it calls its module."""
    if "as-gpu" in context.current.installed:
        return {"device_ids": [0], "output_device": 0, "src_device_obj": torch.device("cpu")}
    if not portable.has_gpu():
        return {"device_ids": []}
    present = [index for index in saved["device_ids"] if index in range(torch.cuda.device_count())] or [0]
    output = saved["output_device"] if present == saved["device_ids"] else present[0]
    devices = {"device_ids": present, "output_device": output, "src_device_obj": torch.device("cuda", present[0])}
    return {name: value for name, value in devices.items() if name in saved or _is_used_by(nn.DataParallel, name)}


def hide_source_warnings(_: Any) -> None:
    """Up to 1.5 torch saved each class's source, to warn if it changes. Its own have changed in every release."""
    warnings.filterwarnings("ignore", r"source code of class 'torch(vision|compat)?\.")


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
    return {**attributes, **_attributes_since_0_4(class_name, module)}


def _attributes_since_0_4(class_name: str, module: Any) -> Dict[str, Any]:
    saved = vars(module)
    running_mean = saved.get("_buffers", {}).get("running_mean")
    if class_name in ("_BatchNorm", "_NormBase") and running_mean is not None:
        return {"num_batches_tracked": torch.zeros((), dtype=torch.long, device=running_mean.device)}
    if class_name == "_InstanceNorm":  # it always kept statistics; before 0.3 it evaluated with them
        return {"track_running_stats": bool(saved.get("use_running_stats", True))}
    if class_name == "_Loss":
        reduction = "mean" if saved.get("size_average", True) else "sum"
        return {"reduction": reduction if saved.get("reduce", True) else "none"}
    if class_name == "Upsample":
        mode = saved.get("mode", "bilinear" if isinstance(module, nn.UpsamplingBilinear2d) else "nearest")
        return {"mode": mode, "align_corners": True if mode.endswith("linear") else None}
    if class_name == "FractionalMaxPool2d" and "kh" in saved:
        size, ratio = ((saved[f"{name}h"], saved[f"{name}w"]) for name in ("out", "r"))
        sizes = {"output_size": size if size[0] else None, "output_ratio": ratio if ratio[0] else None}
        return {"kernel_size": (saved["kh"], saved["kw"]), **sizes}
    return {}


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
