"""torchvision."""

from torchcompat.catalog import conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Member, Missing, MissingModule, Rename, Wrapped

_VISION = "torchcompat.legacy.vision"
_TRANSFORMS = "torchvision.transforms"

_FAMILIES = "alexnet densenet googlenet inception mobilenetv2 mobilenetv3 resnet shufflenetv2 squeezenet vgg"
_OLD_KEYWORD = conditions.passing("range", "fillcolor", "resample")

RECORDS = (
    Break(
        id="torchvision-scale",
        kind=Kind.LOUD,
        library="torchvision",
        since="0.12",
        summary="`transforms.Scale` and `RandomSizedCrop` are gone",
        explanation="They were the first names of `Resize` and `RandomResizedCrop`.",
        before="transforms.Scale(256)",
        after="transforms.Resize(256)",
        rules=(
            *(
                Missing(f"{module}.{old}", f"{_TRANSFORMS}:{new}", edit=Rename(f"{_TRANSFORMS}.{new}"))
                for module in (_TRANSFORMS, f"{_TRANSFORMS}.transforms")
                for old, new in (("Scale", "Resize"), ("RandomSizedCrop", "RandomResizedCrop"))
            ),
            Missing(
                f"{_TRANSFORMS}.functional.scale",
                f"{_TRANSFORMS}.functional:resize",
                edit=Rename(f"{_TRANSFORMS}.functional.resize"),
            ),
        ),
        errors=(
            r"module 'torchvision\.transforms[\w.]*' has no attribute '(Scale|RandomSizedCrop|scale)'",
            r"cannot import name '(Scale|RandomSizedCrop|scale)' from 'torchvision",
        ),
    ),
    Break(
        id="torchvision-functional-modules",
        kind=Kind.LOUD,
        library="torchvision",
        since="0.17",
        summary="`transforms.functional_tensor` and `functional_pil` are gone",
        explanation="They became private. The import that fails is often in an installed package, not in the project.",
        before="from torchvision.transforms.functional_tensor import rgb_to_grayscale",
        after="from torchvision.transforms.functional import rgb_to_grayscale",
        rules=tuple(
            MissingModule(f"{_TRANSFORMS}.functional_{kind}", f"{_TRANSFORMS}._functional_{kind}")
            for kind in ("tensor", "pil")
        ),
        errors=(
            r"No module named 'torchvision\.transforms\.functional_(tensor|pil)'",
            r"cannot import name 'functional_(tensor|pil)' from 'torchvision",
        ),
    ),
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
        rules=tuple(
            Missing(f"torchvision.models.{family}.model_urls", f"torchcompat.legacy.model_urls:{family}")
            for family in _FAMILIES.split()
        ),
        errors=(r"cannot import name 'model_urls' from 'torchvision", r"has no attribute 'model_urls'"),
    ),
    Break(
        id="torchvision-keywords",
        kind=Kind.LOUD,
        library="torchvision",
        since="0.14",
        summary="torchvision's keywords `range`, `fillcolor` and `resample` are gone",
        explanation="They became `value_range`, `fill` and `interpolation`.",
        before="save_image(samples, path, normalize=True, range=(-1, 1))",
        after="save_image(samples, path, normalize=True, value_range=(-1, 1))",
        rules=(
            Wrapped("torchvision.utils.make_grid", f"{_VISION}:with_old_keywords", when=_OLD_KEYWORD),
            Wrapped("torchvision.utils.save_image", f"{_VISION}:with_old_keywords", when=_OLD_KEYWORD),
            Wrapped(f"{_TRANSFORMS}.functional.affine", f"{_VISION}:with_old_keywords", when=_OLD_KEYWORD),
            Wrapped(f"{_TRANSFORMS}.functional.rotate", f"{_VISION}:with_old_keywords", when=_OLD_KEYWORD),
            Member(f"{_TRANSFORMS}.RandomAffine.__init__", f"{_VISION}:with_old_keywords", when=_OLD_KEYWORD),
            Member(f"{_TRANSFORMS}.RandomRotation.__init__", f"{_VISION}:with_old_keywords", when=_OLD_KEYWORD),
        ),
        errors=(r"got an unexpected keyword argument '(range|fillcolor|resample)'",),
    ),
    Break(
        id="torchvision-normalize",
        kind=Kind.LOUD,
        library="torchvision",
        since="0.2.2",
        summary="`Normalize` refuses three means for one channel",
        explanation="It paired channels with means and stopped at the shorter, so code for colour images also ran on "
        "grey ones, and left a fourth channel as it was. It now broadcasts.",
        before="transforms.Normalize((0.5, 0.5, 0.5), (0.5, 0.5, 0.5))  # on MNIST",
        after="transforms.Normalize((0.5,), (0.5,))",
        rules=(
            Member(
                f"{_TRANSFORMS}.Normalize.__call__",
                f"{_VISION}:call_normalize",
                when=conditions.has_three_means_for_grey,
            ),
            Wrapped(f"{_TRANSFORMS}.functional.normalize", f"{_VISION}:normalize"),
        ),
        errors=(r"output with shape \[1, \d+, \d+\] doesn't match the broadcast shape \[3, \d+, \d+\]",),
    ),
    Break(
        id="torchvision-processed-mnist",
        kind=Kind.LOUD,
        library="torch",
        since="2.16",
        summary="`MNIST` and its kin cannot read the `processed` folder that an old torchvision left",
        explanation="torchvision still prefers those files to the raw ones, but torch refuses their format. The shim "
        "reads them as plain data.",
        before='datasets.MNIST("data")',
        after='datasets.MNIST("data")  # with data/MNIST/processed moved away',
        rules=(Member("torchvision.datasets.MNIST._load_legacy_data", f"{_VISION}:load_processed_digits"),),
        errors=(r"Cannot use ``weights_only=True`` with a checkpoint that is not in the zipfile format",),
    ),
)
