"""Names that left torch."""

from torchcompat.catalog import conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Member, Missing, MissingModule, Pattern, Rename

_HELPERS = "torchcompat.legacy.helpers"

# The module lost these one by one before it went itself.
_SIX = """
    FileNotFoundError PY2 PY3 PY37 StringIO bind_method builtins container_abcs exec_ get_function_from_type imap inf
    int_classes istuple nan queue raise_from string_classes with_metaclass
"""
_PLAIN_SIX = {"container_abcs": Rename("collections.abc"), "inf": Rename("math.inf"), "nan": Rename("math.nan")}

_TORCHSCRIPT = {
    "_async": "fork wait",
    "_freeze": "freeze optimize_for_inference",
    "_fuser": "set_fusion_strategy",
    "_script": "interface script script_method",
    "_serialization": "load save",
    "_trace": "trace trace_module",
}

RECORDS = (
    Break(
        id="torch-six",
        kind=Kind.LOUD,
        library="torch",
        since="1.6",
        summary="`torch._six` lost its names, and is gone from 2.0",
        explanation=(
            "It was torch's private bridge between Python 2 and 3, and came into other code with copies of torch's "
            "collate function and samplers. Each of its names has a plain spelling in Python 3."
        ),
        before="from torch._six import container_abcs, string_classes",
        after="import collections.abc as container_abcs\nstring_classes = (str, bytes)",
        rules=(
            MissingModule("torch._six"),
            *(
                Missing(f"torch._six.{name}", f"torchcompat.legacy.six:{name}", edit=_PLAIN_SIX.get(name))
                for name in _SIX.split()
            ),
        ),
        errors=(
            r"No module named 'torch\._six'",
            r"cannot import name '\w+' from 'torch\._six'",
            r"module 'torch\._six' has no attribute",
            r"module 'torch' has no attribute '_six'",
        ),
    ),
    Break(
        id="torch-accumulate",
        kind=Kind.LOUD,
        library="torch",
        since="2.3",
        summary="`torch._utils._accumulate` is gone",
        explanation="It gave running totals on Python 2, and came into other code with copies of `random_split`.",
        before="from torch._utils import _accumulate",
        after="from itertools import accumulate as _accumulate",
        rules=(Missing("torch._utils._accumulate", f"{_HELPERS}:accumulate"),),
        errors=(r"(cannot import name|has no attribute) '_accumulate'",),
    ),
    Break(
        id="zero-gradients",
        kind=Kind.LOUD,
        library="torch",
        since="1.9",
        summary="`torch.autograd.gradcheck.zero_gradients` is gone",
        explanation="It zeroed the gradient of a tensor, or of each in a collection. Adversarial attacks often use it.",
        before="zero_gradients(image)",
        after="if image.grad is not None:\n    image.grad.zero_()",
        rules=(Missing("torch.autograd.gradcheck.zero_gradients", f"{_HELPERS}:zero_gradients"),),
        errors=(r"cannot import name 'zero_gradients'",),
    ),
    Break(
        id="linear-with-bias",
        kind=Kind.LOUD,
        library="torch",
        since="1.9",
        summary="`torch.nn.modules.linear._LinearWithBias` is gone",
        explanation="It was a `Linear` that always has a bias, and came along with copies of `MultiheadAttention`.",
        before="from torch.nn.modules.linear import _LinearWithBias",
        after="from torch.nn import Linear as _LinearWithBias",
        rules=(Missing("torch.nn.modules.linear._LinearWithBias", "torch.nn:Linear"),),
        errors=(r"(cannot import name|has no attribute) '_LinearWithBias'",),
    ),
    Break(
        id="download-helpers",
        kind=Kind.LOUD,
        library="torch",
        since="1.1",
        summary="`_download_url_to_file`, `HASH_REGEX` and `urlparse` left `torch.utils.model_zoo`",
        explanation="They moved to `torch.hub`, where the function later lost its underscore.",
        before="from torch.utils.model_zoo import _download_url_to_file",
        after="from torch.hub import download_url_to_file as _download_url_to_file",
        rules=(
            Missing("torch.utils.model_zoo._download_url_to_file", f"{_HELPERS}:download_url_to_file"),
            Missing("torch.utils.model_zoo.HASH_REGEX", "torch.hub:HASH_REGEX"),
            Missing("torch.utils.model_zoo.urlparse", "urllib.parse:urlparse"),
            Missing("torch.hub._download_url_to_file", f"{_HELPERS}:download_url_to_file"),
        ),
        errors=(r"(cannot import name|has no attribute) '(_download_url_to_file|HASH_REGEX)'",),
    ),
    Break(
        id="set-deterministic",
        kind=Kind.LOUD,
        library="torch",
        since="1.10",
        summary="`torch.set_deterministic` and `is_deterministic` were renamed",
        explanation="The new names say that they choose algorithms, which alone does not make a run repeat.",
        before="torch.set_deterministic(True)",
        after="torch.use_deterministic_algorithms(True)",
        rules=(
            Missing("torch.set_deterministic", "torch:use_deterministic_algorithms"),
            Missing("torch.is_deterministic", "torch:are_deterministic_algorithms_enabled"),
        ),
        errors=(r"module 'torch' has no attribute '(set|is)_deterministic'",),
    ),
    Break(
        id="onnx-set-training",
        kind=Kind.LOUD,
        library="torch",
        since="1.6",
        summary="`torch.onnx.set_training` is gone",
        explanation="It switched a model's mode for the length of a `with` block. Profilers and graph viewers use it.",
        before="with torch.onnx.set_training(model, False):\n    model(x)",
        after="was_training = model.training\nmodel.eval()(x)\nmodel.train(was_training)",
        rules=(Missing("torch.onnx.set_training", f"{_HELPERS}:set_training"),),
        errors=(r"module 'torch\.onnx' has no attribute 'set_training'",),
    ),
    Break(
        id="save-state-warning",
        kind=Kind.LOUD,
        library="torch",
        since="1.8",
        summary="`lr_scheduler.SAVE_STATE_WARNING` is gone",
        explanation="It was the text of a warning that torch no longer gives. Trainers import it to hide that warning.",
        before="from torch.optim.lr_scheduler import SAVE_STATE_WARNING",
        after='SAVE_STATE_WARNING = ""',
        rules=(Missing("torch.optim.lr_scheduler.SAVE_STATE_WARNING", f"{_HELPERS}:SAVE_STATE_WARNING"),),
        errors=(r"(cannot import name|has no attribute) 'SAVE_STATE_WARNING'",),
    ),
    Break(
        id="torchscript-names",
        kind=Kind.LOUD,
        library="torch",
        since="2.16",
        summary="`torch.jit.script`, `trace`, `load`, `save` and their kin are gone",
        explanation=(
            "TorchScript is being retired in favour of `torch.compile` and `torch.export`. For now the functions "
            "live on in private modules of `torch.jit`."
        ),
        before="fast = torch.jit.script(model)",
        after="fast = torch.compile(model)",
        rules=tuple(
            Missing(f"torch.jit.{name}", f"torch.jit:{home}.{name}")
            for home, names in _TORCHSCRIPT.items()
            for name in names.split()
        ),
        errors=(
            r"module 'torch\.jit' has no attribute '(script|script_method|trace|trace_module|load|save|fork|wait)'",
            r"module 'torch\.jit' has no attribute '(freeze|interface|optimize_for_inference|set_fusion_strategy)'",
            r"cannot import name '(script|script_method|trace|trace_module|load|save|fork|freeze)' from 'torch\.jit'",
        ),
    ),
    Break(
        id="local-rank",
        kind=Kind.LOUD,
        library="torch",
        since="2.0",
        summary="`torch.distributed.launch` passes `--local-rank`, not `--local_rank`",
        explanation=(
            "A parser that knows only the old spelling stops. With `parse_known_args` it goes on, and every worker "
            "takes itself for the default rank."
        ),
        before='parser.add_argument("--local_rank", type=int)',
        after='parser.add_argument("--local_rank", "--local-rank", type=int)',
        rules=(
            Member("argparse.ArgumentParser.parse_known_args", "torchcompat.legacy.launcher:parse_known_args"),
            Pattern(".add_argument", when=conditions.names_only_local_rank),
        ),
        errors=(r"unrecognized arguments:.* --local-rank=",),
    ),
)
