"""Helpers and subsystems that left torch."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingModule, PatchedMethod, RewrittenMethod, Wrapped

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
        id="torch-accumulate",
        kind=Kind.LOUD,
        since="2.3",
        summary="`torch._utils._accumulate` is gone",
        explanation="It gave running totals on Python 2, and came into other code with copies of `random_split`.",
        before="from torch._utils import _accumulate",
        after="from itertools import accumulate as _accumulate",
        rules=(Missing("torch._utils._accumulate", ":accumulate"),),
        errors=(r"(cannot import name|has no attribute) '_accumulate'",),
    ),
    Break(
        id="zero-gradients",
        kind=Kind.LOUD,
        since="1.9",
        summary="`torch.autograd.gradcheck.zero_gradients` is gone",
        explanation="It zeroed the gradient of a tensor, or of each in a collection. Adversarial attacks often use it.",
        before="zero_gradients(image)",
        after="if image.grad is not None:\n    image.grad.zero_()",
        rules=(Missing("torch.autograd.gradcheck.zero_gradients", ":zero_gradients"),),
        errors=(r"cannot import name 'zero_gradients'",),
    ),
    Break(
        id="linear-with-bias",
        kind=Kind.LOUD,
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
        since="1.1",
        summary="`_download_url_to_file`, `HASH_REGEX` and `urlparse` left `torch.utils.model_zoo`",
        explanation="They moved to `torch.hub`, where the function later lost its underscore.",
        before="from torch.utils.model_zoo import _download_url_to_file",
        after="from torch.hub import download_url_to_file as _download_url_to_file",
        rules=(
            Missing("torch.utils.model_zoo._download_url_to_file", ":download_url_to_file"),
            Missing("torch.utils.model_zoo.HASH_REGEX", "torch.hub:HASH_REGEX"),
            Missing("torch.utils.model_zoo.urlparse", "urllib.parse:urlparse"),
            Missing("torch.hub._download_url_to_file", ":download_url_to_file"),
        ),
        errors=(r"(cannot import name|has no attribute) '(_download_url_to_file|HASH_REGEX)'",),
    ),
    Break(
        id="set-deterministic",
        kind=Kind.LOUD,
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
        since="1.6",
        summary="`torch.onnx.set_training` is gone",
        explanation="It switched a model's mode for the length of a `with` block. Profilers and graph viewers use it.",
        before="with torch.onnx.set_training(model, False):\n    model(x)",
        after="was_training = model.training\nmodel.eval()(x)\nmodel.train(was_training)",
        rules=(Missing("torch.onnx.set_training", ":set_training"),),
        errors=(r"module 'torch\.onnx' has no attribute 'set_training'",),
    ),
    Break(
        id="profiler-use-cuda",
        kind=Kind.LOUD,
        since="2.14",
        summary="the autograd profiler has no `use_cuda`",
        explanation="It takes the kind of device by name.",
        before="with torch.autograd.profiler.profile(use_cuda=True) as profile:\n    model(x)",
        after='with torch.autograd.profiler.profile(use_device="cuda") as profile:\n    model(x)',
        rules=(
            PatchedMethod(
                "torch.autograd.profiler.profile.__init__", ":init_profile", when=lambda site: site.passes("use_cuda")
            ),
        ),
        errors=(r"got an unexpected keyword argument 'use_cuda'",),
        signs=("profiler",),
    ),
    Break(
        id="save-state-warning",
        kind=Kind.LOUD,
        since="1.8",
        summary="`lr_scheduler.SAVE_STATE_WARNING` is gone",
        explanation="It was the text of a warning that torch no longer gives. Trainers import it to hide that warning.",
        before="from torch.optim.lr_scheduler import SAVE_STATE_WARNING",
        after='SAVE_STATE_WARNING = ""',
        rules=(Missing("torch.optim.lr_scheduler.SAVE_STATE_WARNING", ":SAVE_STATE_WARNING"),),
        errors=(r"(cannot import name|has no attribute) 'SAVE_STATE_WARNING'",),
    ),
    Break(
        id="allclose-shapes",
        kind=Kind.LOUD,
        since="1.8",
        summary="`torch.testing.assert_allclose` no longer expands the expected value",
        explanation="A number or a single row could stand for a whole batch. Now the shapes must be equal.",
        before="torch.testing.assert_allclose(batch, row)",
        after="torch.testing.assert_close(batch, row.expand_as(batch))",
        rules=(Wrapped("torch.testing.assert_allclose", ":assert_allclose", when=_conditions.only_in_a_run),),
        errors=(
            r"The values for attribute 'shape' do not match",
            r"expected tensor shape .* doesn't match with actual",
        ),
    ),
    Break(
        id="torchscript-names",
        kind=Kind.LOUD,
        since="2.16",
        summary="`torch.jit.script`, `trace`, `load`, `save` and the like are gone",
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
        id="thnn",
        kind=Kind.EXPLAINED,
        since="1.3",
        summary="`torch._thnn` and `torch.nn.backends` are gone",
        explanation=(
            "They gave direct access to kernels that no longer exist. Most have a counterpart in "
            "`torch.nn.functional`, such as `unfold` and `fold` for Im2Col and Col2Im."
        ),
        before="from torch._thnn import type2backend",
        after="import torch.nn.functional as F",
        rules=(MissingModule("torch._thnn"), MissingModule("torch.nn.backends")),
        errors=(r"No module named 'torch\.(_thnn|nn\.backends|nn\._functions)",),
    ),
    Break(
        id="lua-torch",
        kind=Kind.EXPLAINED,
        since="1.0",
        summary="`torch.legacy` is gone",
        explanation=(
            "It ran Lua Torch's layers. Copy their weights, which `load_lua` reads under `run`, into `torch.nn` layers."
        ),
        before="model = torch.legacy.nn.Sequential()",
        after='model.load_state_dict(torch.load("vgg.pth"))',
        rules=(MissingModule("torch.legacy"),),
        errors=(r"No module named 'torch\.legacy'",),
    ),
    Break(
        id="named-tensors",
        kind=Kind.EXPLAINED,
        since="2.13",
        summary="named tensors are gone",
        explanation="Every operator carried the names along, so no stand-in can. Use the dimensions' numbers.",
        before='images.refine_names("N", "C", "H", "W").sum("C")',
        after="images.sum(1)",
        rules=(
            Missing("torch.align_tensors"),
            *(
                RewrittenMethod(f"torch.Tensor.{name}", when=_conditions.is_called)
                for name in ("align_as", "align_to", "has_names", "refine_names")
            ),
        ),
        errors=(r"'Tensor' object has no attribute '(align_as|align_to|has_names|names|refine_names|rename_?)'",),
    ),
)
