"""Whole models pickled by an older torchvision, whose `forward` did with functions what it now does with layers."""

from collections import OrderedDict
from typing import Any, Dict

from torch import nn


def newer_attributes(class_name: str, model: Any) -> Dict[str, Any]:
    """What the class has gained, set to do what the model did without it."""
    if class_name in ("AlexNet", "VGG"):
        return {"avgpool": nn.Sequential()}  # the features were flattened as they came
    if class_name == "Inception3":
        pools = {"maxpool1": nn.MaxPool2d(3, 2), "maxpool2": nn.MaxPool2d(3, 2), "avgpool": nn.AdaptiveAvgPool2d(1)}
        return {**pools, "dropout": nn.Dropout(0.5), "AuxLogits": None}
    if class_name == "AnchorGenerator" and vars(model).get("cell_anchors", ()) is None and _makes_anchors_once(model):
        del model.cell_anchors
        return {"cell_anchors": [model.generate_anchors(*pair) for pair in zip(model.sizes, model.aspect_ratios)]}
    options: Dict[str, Dict[str, Any]] = {
        "FrozenBatchNorm2d": {"eps": 0.0},
        "GeneralizedRCNNTransform": {"size_divisible": 32, "fixed_size": None, "_skip_resize": False},
        "GoogLeNet": {"aux1": None, "aux2": None},
        "InceptionAux": {"dropout": nn.Dropout(0.7)},  # GoogLeNet's; Inception's own has no use for it
        "MultiScaleRoIAlign": {"canonical_scale": 224, "canonical_level": 4},
        "RegionProposalNetwork": {"score_thresh": 0.0},
        "_DenseLayer": {"memory_efficient": False},
    }
    return options.get(class_name, {})


def _makes_anchors_once(generator: Any) -> bool:
    """Before torchvision 0.10 it made them in its first pass."""
    return "generate_anchors" not in generator.set_cell_anchors.__code__.co_names


def rearrange(cls: Any, model: Any) -> bool:
    """Put the model's layers where today's `forward` looks for them. True if any has moved."""
    layers = vars(model).get("_modules", {})
    if cls.__name__ == "_DenseLayer" and "norm.1" in layers:
        model._modules = OrderedDict((name.replace(".", ""), layer) for name, layer in layers.items())
        return True
    if cls.__name__ == "RPNHead" and cls._version >= 2 and isinstance(layers.get("conv"), nn.Conv2d):
        layers["conv"] = nn.Sequential(nn.Sequential(layers["conv"], nn.ReLU())).train(model.training)
        return True
    return False
