"""What in a project's code shows that it was written after some torch, or before."""

import re
from pathlib import Path
from typing import Callable, Iterable, Iterator, List, NamedTuple, Optional

from torchcompat.dating.history import History
from torchcompat.source.code import Code
from torchcompat.source.handlers import ANYTHING, Guard, expected_by_line, guards
from torchcompat.source.parsing import parse
from torchcompat.source.scopes import Scopes
from torchcompat.source.text import place_of, printable
from torchcompat.versions import release


class Sign(NamedTuple):
    version: str
    text: str  # for the start-up line
    is_proof: bool  # whether the code cannot run on the other side of `version`; else it only shows its time


class _Feature(NamedTuple):
    version: str
    spelling: str
    quick: str  # a substring, which spares most files the pattern
    pattern: str
    is_proof: bool = True


# Spellings that no earlier torch would run.
_ADDED = {
    "0.4": "torch.no_grad torch.device torch.tensor( .requires_grad_( torch.set_grad_enabled torch.where( "
    "init.xavier_uniform_ init.xavier_normal_ init.kaiming_normal_ init.constant_ clip_grad_norm_",
    "0.4.1": "F.interpolate functional.interpolate nn.ModuleDict",
    "1.0": "torch.jit.script torch.hub",
    "1.1": "torch.utils.tensorboard lr_scheduler.CyclicLR CosineAnnealingWarmRestarts nn.MultiheadAttention "
    "F.one_hot torch.bool nn.Identity nn.SyncBatchNorm torch.cdist torch.repeat_interleave "
    "torch.triu_indices",
    "1.2": ".bool() optim.AdamW nn.TransformerEncoder IterableDataset get_worker_info F.gelu nn.Flatten "
    "torch.quantization torch.bfloat16 torch.channels_last torch.std_mean torch.var_mean",
    "1.3": "OneCycleLR torch.logical_not torch.logical_xor",
    "1.4": ".get_last_lr( nn.GELU",
    "1.5": "torch.cuda.amp torch.true_divide recompute_scale_factor= torch.autograd.functional torch.square "
    "torch.logical_and torch.logical_or torch.floor_divide torch.cummax",
    "1.6": "amp.autocast swa_utils nn.Hardswish torch.view_as_complex torch.searchsorted torch.view_as_real "
    "torch.bucketize torch.deg2rad torch.logaddexp",
    "1.7": "torch.linalg torch.fft.fft torch.fft.rfft nn.SiLU F.silu set_to_none= persistent_workers= "
    "torch.maximum torch.fft.fftn torch.fft.rfftn torch.minimum torch.amax torch.quantile torch.clip( "
    "torch.outer torch.hstack torch.vstack torch.count_nonzero torch.nansum torch.movedim torch.polar",
    "1.8": "rounding_mode= torch.fx torch.nan_to_num use_deterministic_algorithms torch.profiler InterpolationMode "
    "torch.tile torch.diff torch.moveaxis torch.tensor_split torch.broadcast_to torch.swapaxes",
    "1.9": "torch.inference_mode torch.special nn.Mish torch.permute torch.take_along_dim",
    "1.10": "torch.autocast torch.concat( SequentialLR lr_scheduler.LinearLR torch.isin torch.cov torch.corrcoef "
    "torch.nanmean optim.RAdam",
    "1.11": "torch.distributed.fsdp use_reentrant= torch.argwhere",
    "1.12": "torch.amp torch.backends.mps set_float32_matmul_precision _Weights.DEFAULT _Weights.IMAGENET1K",
    "1.13": "weights_only= torch._dynamo torch.concatenate",
    "2.0": "torch.compile torch.func F.scaled_dot_product_attention functional.scaled_dot_product_attention "
    "torch.set_default_device transforms.v2 lr_scheduler.LRScheduler",
    "2.1": "torch.export",
    "2.3": "torch.nn.attention",
    "2.4": "nn.RMSNorm add_safe_globals F.rms_norm",
    "2.5": "nn.Buffer",
    "2.6": "torch.accelerator",
}
# `x.T` a few lines below `x = torch.matmul(...)`. An array always had it.
_TRANSPOSED = _Feature(
    "1.2", ".T", ".T", r"\b(\w+) = torch\.(?!load)\w+\([^()\n]*\)\n(?:(?!.*\b\1\b.*= ).*\n){0,8}?.*\b\1\.T\b"
)
# Packages, by the torch of the time when they appeared.
_PACKAGES = {
    "1.1": "pytorch_lightning",
    "1.2": "transformers timm",
    "1.7": "accelerate torchmetrics",
    "1.11": "diffusers safetensors",
    "1.13": "lightning peft",
}
# Syntax, by the first torch that was built for the Python which has it; and a method that numpy always had.
_NEWER_SYNTAX = (
    ("0.4", ".item()", ".item()", r"\.item\(\)"),
    ("1.4", ":=", ":=", r"\w\s*:="),
    ("1.7", "list[...]", "list[", r"(?:->|\w:) *list\[(?:int\]|str\]|float\]|torch\.|[A-Z][a-z])"),
    ("1.7", "dict[...]", "dict[", r"(?:->|\w:) *dict\[\w+,"),
    ("1.7", "tuple[...]", "tuple[", r"(?:->|\w:) *tuple\[[\w.]+,"),
    ("1.11", "| None", "| None", r"\| None\b"),
    ("1.11", "match", " case ", r"(?m)^ *match .+:\s+case "),
)
# Imports that fail on every later torch: (the last release, the module, a name in it).
_REMOVED = (
    ("0.4.1", "torch.utils.data.dataloader", "_worker_manager_loop"),
    ("0.4.1", "torch.utils.serialization", "load_lua"),
    ("0.4.1", "torch.utils.ffi", ""),
    ("0.4.1", "torch.legacy", ""),
    ("1.0", "torch._C", "_update_worker_pids"),
    ("1.0", "torch.utils.data.dataloader", "_use_shared_memory"),
    ("1.1", "torch.utils.data.dataloader", "_DataLoaderIter"),
    ("1.2", "torch._thnn", ""),
    ("1.8", "torch._six", "container_abcs"),
    ("1.8", "torch._six", "int_classes"),
    ("1.8", "torch.autograd.gradcheck", "zero_gradients"),
    ("1.9", "torchvision.models.utils", ""),
    ("1.13", "torch._six", ""),
)
# Forms that a later torch still takes, but that nobody wrote for it.
_DEPRECATED = (
    _Feature("0.3", "volatile=True", "volatile", r"\bvolatile *= *True", False),
    _Feature("1.0", "async=", "async", r"[(,]\s*async *=", False),
)
# Idioms of torch 0.3. People copy them to this day, so they only back what a project declares.
_OLD_IDIOMS = (
    *_DEPRECATED,
    _Feature("0.3", ".data[0]", ".data[0]", r"(?i)loss\w*\.data\[0\]", False),
    _Feature("0.3", "Variable", "Variable(", r"(?:(?<![\w.])|autograd\.)Variable\(", False),
    _Feature("0.3", "size_average=", "size_average", r"(?:nn|F)\.\w+\(.{0,200}\bsize_average *=", False),
    _Feature("0.3", "F.upsample", "F.upsample", r"\bF\.upsample", False),
)
# What people, and `fix`, put into old code to get it running again.
_REPAIRS = """
    .item .bool torch.bool torch.no_grad F.interpolate init. clip_grad_norm_ .get_last_lr torch.true_divide
    rounding_mode torch.linalg torch.fft InterpolationMode weights_only _Weights
"""
_OWNERS = ("torch", "nn", "F", "functional", "optim", "init", "lr_scheduler", "transforms", "_Weights")
_MAY_GUARD = r"(?i)_version|version_|hasattr|\btry:|suppress"


def gained(history: History, late_after: str) -> List[Sign]:
    """The signs that the code is no older than some torch, from the latest down to the first that proves it.

    Repairs that were committed after the day `late_after` don't count, nor does a later, unrelated script.
    """
    code, signs = history.code, []

    def is_excused(path: Path, line: str) -> bool:
        if is_a_repair and history.is_a_small_edit(path, line):
            return True
        day = history.written_on(line)
        is_unrelated = history.age and day > history.age.days[-1] and path not in code.reachable
        return bool(is_unrelated) or (is_a_repair and day > late_after)

    for mark in sorted(_gained_marks(), key=lambda mark: release(mark.version), reverse=True):
        is_a_repair = mark.spelling.startswith(tuple(_REPAIRS.split()))
        found = list(_find(mark, code, code.files, is_excused))
        if found and not _is_own(mark.spelling, code):
            signs.append(found[-1] if found[-1].is_proof else found[0])
            if signs[-1].is_proof:
                break
    return signs


def lost(code: Code) -> List[Sign]:
    """The signs that it is no later than some torch. A file that nothing imports doesn't count."""
    marks = [*(_import_mark(*row) for row in _REMOVED), *_DEPRECATED]
    return [sign for mark in marks for sign in _find(mark, code, code.in_use)]


def old_idiom(code: Code) -> Optional[Sign]:
    return next((sign for mark in _OLD_IDIOMS for sign in _find(mark, code, code.in_use)), None)


def next_release_with(name: str, torch: str) -> Optional[str]:
    """The first release after `torch` that brought a function, class, module or attribute of this name."""
    marks = (mark for mark in _gained_marks() if mark.is_proof and release(mark.version) > release(torch))
    found = (mark.version for mark in marks if mark.spelling.rpartition(".")[2].rstrip("()") == name)
    return min(found, key=release, default=None)


def _gained_marks() -> Iterator[_Feature]:
    for version, spellings in _ADDED.items():
        for spelling in spellings.split():
            before = r"\b" if spelling[0].isalpha() else ""
            after = r"(?![a-z])" if spelling[-1].isalpha() else ""  # `torch.func`, but not `torch.functional`
            yield _Feature(version, spelling.rstrip("("), spelling, before + re.escape(spelling) + after)
    for version, packages in _PACKAGES.items():
        for package in packages.split():
            yield _Feature(version, f"import {package}", package, rf"(?m)^[ \t]*(?:import|from) {package}\b", False)
    yield _TRANSPOSED
    yield from (_Feature(*row, False) for row in _NEWER_SYNTAX)


def _import_mark(version: str, module: str, name: str) -> _Feature:
    """An import in the first column, which no `try` or `if` can guard."""
    if name:
        pattern = rf"(?m)^from {re.escape(module)} import (?:\([^)]*?|(?:\\\n|.)*?)\b{name}\b"
    else:
        pattern = rf"(?m)^(?:from|import) {re.escape(module)}\b"
    return _Feature(version, name or module, name or module, pattern)


def _find(
    mark: _Feature, code: Code, files: Iterable[Path], skip: Optional[Callable[[Path, str], bool]] = None
) -> Iterator[Sign]:
    """The places of a mark, up to the first that no test of the version guards."""
    for path in files:
        if mark.quick not in code.text(path):
            continue
        bare = code.bare(path)
        for match in re.finditer(mark.pattern, bare):
            lines = bare[: (bare + "\n").index("\n", match.end())].split("\n")
            if skip and skip(path, code.text(path).split("\n")[len(lines) - 1]):
                continue
            is_guarded = (
                mark.is_proof and not re.match("from |import ", lines[-1]) and _is_guarded(path, len(lines), code)
            )
            place = printable(path.name) if path.suffix == ".ipynb" else place_of(path, len(lines), code.root)
            yield Sign(mark.version, f"`{mark.spelling}` at {place}", mark.is_proof and not is_guarded)
            if not is_guarded:
                return


def _is_guarded(path: Path, line: int, code: Code) -> bool:
    """Whether a line of the code's text allows for a torch that lacks a name."""
    if not re.search(_MAY_GUARD, code.bare(path)):
        return False
    try:
        scopes = Scopes(parse(code.text(path).encode(), "<source>"))
    except (SyntaxError, ValueError, RecursionError):
        return False
    nodes = (node for node in scopes.parents if getattr(node, "lineno", 0) == line)
    found = {guard for node in nodes for guard in guards(node, scopes)}
    return bool(found - {Guard.CATCH_ALL, Guard.PLATFORM_TEST}) or ANYTHING in expected_by_line(scopes.tree).get(
        line, ()
    )


def _is_own(spelling: str, code: Code) -> bool:
    """Whether the project has a module, class, function or parameter of that name itself."""
    name = spelling.rpartition(" ")[2].strip(".()=")
    if spelling.startswith("import "):
        return any(name in (path.stem, *path.relative_to(code.root).parent.parts[-1:]) for path in code.files)
    if spelling.partition(".")[0] in _OWNERS or spelling == ".T" or not name.isidentifier():
        return False
    definition = rf"\bdef \w+\([^)]*\b{name}\b" if spelling.endswith("=") else rf"\b(?:def|class) {name}\b"
    return any(name in code.text(path) and re.search(definition, code.bare(path)) for path in code.files)
