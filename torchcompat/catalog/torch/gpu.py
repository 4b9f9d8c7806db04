"""Breaks that show only on a GPU."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Pattern, RewrittenMethod, Setting, Syntax, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def moves_a_model(site: "Site") -> bool:
    """Whether this ``.cuda()`` or ``.to(device)`` is of a model, in a file that does not choose the precision."""
    is_to_gpu = site.spelling == "cuda" or site.mentions(site.argument("device", 0), "device", "cuda")
    is_model = site.mentions(getattr(site.node, "value", None), "model", "net")
    return site.call is not None and is_to_gpu and is_model and not site.file_has("allow_tf32", "fp32_precision")


def is_in_a_replica(site: "Site") -> object:
    """Whether a `forward` reads its module's parameters."""
    function = site.scopes.enclosing(site.node, ast.FunctionDef)
    if getattr(function, "name", "") != "forward" or not site.mentions(site.node, "self", whole=True):
        return False
    return site.file_has("DataParallel", "data_parallel") or _conditions.MAYBE


def is_cuda_before_shuffling(site: "Site") -> bool:
    shuffles = any(word.arg == "shuffle" for word in site.scopes.nodes(ast.keyword))
    return shuffles and site.mentions(site.argument("t", 0), "cuda") and not site.file_has("Generator")


RECORDS = (
    Break(
        id="tf32",
        kind=Kind.SILENT,
        since="1.7",
        summary="on Ampere and later GPUs, convolutions and RNNs keep 10 bits of mantissa, not 23",
        explanation=(
            "cuDNN may round its inputs to TensorFloat-32, and in torch 1.7 to 1.11 so may matrix products. The shim "
            "turns that off for the process. It costs speed: PyTorch's documentation has a large matrix product "
            "take 7 times as long without TF32 on an A100, which is about the worst case, since a training step "
            "does much else. `--without tf32` takes the speed and the rounding."
        ),
        before="model = model.cuda()",
        after="torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False\nmodel = model.cuda()",
        rules=(
            Setting("torch", ":turn_off_tf32", when=_conditions.only_in_a_run),
            Wrapped("torch.backends.cudnn.flags", ":flags_without_tf32"),
            Pattern(".cuda", when=moves_a_model),
            Pattern(".to", when=moves_a_model),
        ),
        measured=False,
        needs_gpu=True,
        link="https://github.com/pytorch/pytorch/pull/40737",
    ),
    Break(
        id="replica-parameters",
        kind=Kind.LOUD,
        since="1.5",
        summary="inside `DataParallel`, a module has no `parameters()`",
        explanation="The copies on each GPU hold their weights as plain attributes. `next(self.parameters())` raises "
        "`StopIteration`, and a penalty that is summed over them in `forward` is silently zero.",
        before="dtype = next(self.parameters()).dtype",
        after="dtype = self.embedding.weight.dtype",
        rules=(
            RewrittenMethod("torch.nn.Module.parameters", ":parameters", when=is_in_a_replica),
            RewrittenMethod("torch.nn.Module.named_parameters", ":named_parameters", when=is_in_a_replica),
        ),
        errors=(r"StopIteration in replica \d",),
        measured=False,
    ),
    Break(
        id="index-device",
        kind=Kind.LOUD,
        since="1.13",
        summary="a CPU tensor can't be indexed by one on the GPU",
        explanation="The index was copied to the CPU unasked, and the result was on the CPU.",
        before="labels[keep]",
        after="labels[keep.cpu()]",
        rules=tuple(
            Syntax(form, ":indexable_from_gpu", when=_conditions.only_in_a_run)
            for form in ("x[i]", "x[i, j]", "x[mask]=")
        ),
        errors=(r"indices should be either on cpu or on the same device as the indexed tensor",),
        measured=False,
        depth=-10,
    ),
    Break(
        id="cuda-to-numpy",
        kind=Kind.EXPLAINED,
        library="numpy",
        since="1.20",
        summary="numpy and matplotlib refuse a list of tensors that are on the GPU",
        explanation=(
            "numpy took the tensors in a list, such as losses or accuracies, for numbers, which copied each from the "
            "GPU. It now asks each for an array, and torch has always refused that for a GPU's memory. Keep numbers "
            "in the list. For a whole tensor, call `.detach().cpu().numpy()`."
        ),
        before="losses.append(loss.detach())\nnp.mean(losses)",
        after="losses.append(loss.item())\nnp.mean(losses)",
        errors=(r"can't convert (cuda:\d+ device type|CUDA) tensor to numpy",),
        measured=False,
    ),
    Break(
        id="cuda-default-shuffle",
        kind=Kind.EXPLAINED,
        since="1.9",
        summary="a shuffling loader fails once the default tensor type is a CUDA one",
        explanation=(
            "The sampler's generator is on the CPU while its permutation is now made on the GPU. Whether to move the "
            "generator or to give up the default type is the author's choice."
        ),
        before='torch.set_default_tensor_type("torch.cuda.FloatTensor")\nDataLoader(data, shuffle=True)',
        after='DataLoader(data, shuffle=True, generator=torch.Generator(device="cuda"))',
        rules=(Pattern("torch.set_default_tensor_type", when=is_cuda_before_shuffling),),
        errors=(r"Expected a 'cuda' device type for generator but found 'cpu'",),
        measured=False,
    ),
)
