"""torchvision's models and the addresses of their weights."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingModule, Pattern

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_FAMILIES = "alexnet densenet googlenet inception mobilenetv2 mobilenetv3 resnet shufflenetv2 squeezenet vgg"


def is_cut_to_float(site: "Site") -> bool:
    cut = site.parent
    user = site.scopes.parents.get(cut) if isinstance(cut, ast.Subscript) else None
    return isinstance(user, ast.Call) and site.names.of(user.func) == "builtins.float"


RECORDS = (
    Break(
        id="torchvision-models-utils",
        kind=Kind.LOUD,
        library="torchvision",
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
        library="torchvision",
        since="0.15",
        summary="the `model_urls` of torchvision's models are gone",
        explanation="Models now have several sets of weights. `IMAGENET1K_V1` is the old one; `DEFAULT` may not be.",
        before='url = resnet.model_urls["resnet50"]',
        after="url = resnet.ResNet50_Weights.IMAGENET1K_V1.url",
        rules=tuple(Missing(f"torchvision.models.{family}.model_urls", f":{family}") for family in _FAMILIES.split()),
        errors=(r"cannot import name 'model_urls' from 'torchvision", r"has no attribute 'model_urls'"),
    ),
    Break(
        id="version-as-float",
        kind=Kind.EXPLAINED,
        library="torchvision",
        since="0.10",
        summary="a version cut to three characters reads 0.29 as 0.2",
        explanation=(
            "The code takes today's torchvision for a very old one, and imports names that only old ones have. The "
            "test itself is the bug."
        ),
        before="if float(torchvision.__version__[:3]) < 0.7:",
        after='if packaging.version.parse(torchvision.__version__) < packaging.version.parse("0.7"):',
        rules=(*(Pattern(f"{name}.__version__", when=is_cut_to_float) for name in ("torch", "torchvision")),),
        errors=(r"cannot import name '(_new_empty_tensor|_output_size)' from 'torchvision\.ops",),
    ),
)
