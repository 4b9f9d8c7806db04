"""The `model_urls` of torchvision's modules, made from the weights that `pretrained=True` stands for."""

from typing import Dict

from torchvision import models


def _urls(*names: str) -> Dict[str, str]:
    return {name: _url(name) for name in names}


def _url(name: str) -> str:
    return str(models.get_model_weights(name).IMAGENET1K_V1.url)


alexnet = _urls("alexnet")
densenet = _urls("densenet121", "densenet161", "densenet169", "densenet201")
googlenet = _urls("googlenet")
inception = {"inception_v3_google": _url("inception_v3")}
mobilenetv2 = _urls("mobilenet_v2")
mobilenetv3 = _urls("mobilenet_v3_large", "mobilenet_v3_small")
resnet = _urls(
    *(f"resnet{depth}" for depth in (18, 34, 50, 101, 152)),
    *("resnext50_32x4d", "resnext101_32x8d", "wide_resnet50_2", "wide_resnet101_2"),
)
shufflenetv2 = {f"shufflenetv2_x{width}": _url(f"shufflenet_v2_x{width.replace('.', '_')}") for width in ("0.5", "1.0")}
squeezenet = _urls("squeezenet1_0", "squeezenet1_1")
vgg = _urls(*(f"vgg{depth}{norm}" for depth in (11, 13, 16, 19) for norm in ("", "_bn")))
