"""torchvision's models and the addresses of their weights."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingModule, PatchedMethod

_URLS = "torchcompat.legacy.torchvision._urls"
_FAMILIES = "alexnet densenet googlenet inception mobilenetv2 mobilenetv3 resnet shufflenetv2 squeezenet vgg"

RECORDS = (
    Break(
        id="torchvision-models-utils",
        kind=Kind.LOUD,
        since="0.11",
        summary="`torchvision.models.utils` is gone",
        explanation="It held only `load_state_dict_from_url`, which is torch's.",
        before="from torchvision.models.utils import load_state_dict_from_url",
        after="from torch.hub import load_state_dict_from_url",
        rules=(
            MissingModule("torchvision.models.utils"),
            *(
                Missing(f"torchvision.models.{module}.load_state_dict_from_url", "torch.utils.model_zoo:load_url")
                for module in ("utils", *_FAMILIES.split())
            ),
        ),
        errors=(
            r"No module named 'torchvision\.models\.utils'",
            r"cannot import name 'load_state_dict_from_url' from 'torchvision",
        ),
    ),
    Break(
        id="torchvision-model-urls",
        kind=Kind.LOUD,
        since="0.15",
        summary="the `model_urls` of torchvision's models are gone",
        explanation="Models now have several sets of weights. `IMAGENET1K_V1` is the old one; `DEFAULT` may not be.",
        before='url = resnet.model_urls["resnet50"]',
        after="url = resnet.ResNet50_Weights.IMAGENET1K_V1.url",
        rules=(
            *(Missing(f"torchvision.models.{name}.model_urls", f"{_URLS}:{name}") for name in _FAMILIES.split()),
            Missing("torchvision.models.mobilenet.model_urls", f"{_URLS}:mobilenetv2"),
        ),
        errors=(r"cannot import name 'model_urls' from 'torchvision", r"has no attribute 'model_urls'"),
    ),
    Break(
        id="torchvision-frozen-epsilon",
        kind=Kind.SILENT,
        since="0.9",
        summary="`FrozenBatchNorm2d` adds 1e-5 to the variance",
        explanation="It added nothing. Channels of a pretrained backbone whose variance is tiny get other values.",
        before="FrozenBatchNorm2d(64)",
        after="FrozenBatchNorm2d(64, eps=0)",
        rules=(
            PatchedMethod(
                "torchvision.ops.misc.FrozenBatchNorm2d.__init__", ":init_frozen", when=_conditions.lacking("eps", 1)
            ),
        ),
    ),
)
