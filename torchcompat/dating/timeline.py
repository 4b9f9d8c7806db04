"""torch's releases in order, and the signs in source that it was written after one of them."""

import re
from pathlib import Path
from typing import Iterator, NamedTuple, Optional, Tuple

from torchcompat.libraries import LIBRARIES
from torchcompat.source.project import python_files
from torchcompat.versions import NEWEST_TORCH, release

RELEASES = (
    *(f"0.{minor}" for minor in range(1, 5)),
    *(f"1.{minor}" for minor in range(14)),
    *(f"2.{minor}" for minor in range(release(NEWEST_TORCH)[1] + 1)),
)

# Spellings that no earlier torch, or no library of an earlier torch's time, would run.
_NAMES = {
    "0.4": "torch.no_grad torch.device torch.tensor( .requires_grad_(",
    "1.0": "torch.jit.script torch.hub",
    "1.1": "torch.utils.tensorboard lr_scheduler.CyclicLR CosineAnnealingWarmRestarts nn.MultiheadAttention F.one_hot",
    "1.2": "torch.bool .bool() optim.AdamW nn.TransformerEncoder nn.Flatten IterableDataset get_worker_info F.gelu",
    "1.3": "OneCycleLR torch.quantization",
    "1.4": ".get_last_lr( nn.GELU",
    "1.5": "torch.channels_last torch.true_divide recompute_scale_factor= torch.autograd.functional",
    "1.6": "torch.cuda.amp swa_utils nn.Hardswish torch.view_as_complex torch.searchsorted",
    "1.7": "torch.linalg torch.fft.fft torch.fft.rfft nn.SiLU F.silu set_to_none= persistent_workers= torch.maximum "
    "torch.fft.fftn torch.fft.rfftn torch.minimum torch.amax torch.quantile torch.clip(",
    "1.8": "rounding_mode= torch.fx torch.nan_to_num use_deterministic_algorithms torch.profiler InterpolationMode",
    "1.9": "torch.inference_mode torch.special nn.Mish",
    "1.10": "torch.autocast torch.concat( SequentialLR lr_scheduler.LinearLR",
    "1.11": "torch.distributed.fsdp use_reentrant=",
    "1.12": "torch.amp torch.backends.mps set_float32_matmul_precision _Weights.DEFAULT _Weights.IMAGENET1K",
    "1.13": "weights_only=",
    "2.0": "torch.compile torch.func F.scaled_dot_product_attention functional.scaled_dot_product_attention "
    "torch.set_default_device transforms.v2 lr_scheduler.LRScheduler torch._dynamo",
    "2.1": "torch.export",
    "2.3": "torch.nn.attention",
    "2.4": "nn.RMSNorm add_safe_globals",
    "2.6": "torch.accelerator",
}
_PACKAGES = {
    "1.1": "pytorch_lightning",
    "1.2": "transformers timm",
    "1.7": "accelerate torchmetrics",
    "1.11": "diffusers safetensors",
    "1.13": "lightning peft",
}
COMPANIONS = tuple(row.name for row in LIBRARIES.values() if row.dates_projects)
# Syntax, by the first torch that was built for the Python which has it: (release, name, quick test, exact test).
_SYNTAX = (
    ("1.4", ":=", ":=", r"\w\s*:="),
    ("1.7", "list[...]", "list[", r"(?:->|\w:) *list\[(?:int\]|str\]|float\]|torch\.|[A-Z][a-z])"),
    ("1.7", "dict[...]", "dict[", r"(?:->|\w:) *dict\[\w+,"),
    ("1.7", "tuple[...]", "tuple[", r"(?:->|\w:) *tuple\[[\w.]+,"),
    ("1.11", "| None", "| None", r"\| None\b"),
    ("1.11", "match", " case ", r"(?m)^ *match .+:\s+case "),
)
_STRING_OR_COMMENT = r"""(?s)#[^\n]*|\"\"\".*?\"\"\"|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""


class Sign(NamedTuple):
    version: str
    spelling: str
    path: Path
    line: int


def is_torch_release(version: str) -> bool:
    """Whether torch has had such a release, or may well have by now."""
    major, minor, _ = release(version)
    return "." in version and (f"{major}.{minor}" in RELEASES or (major == 2 and minor < 100))


def position(version: str) -> int:
    """How many feature releases came before `version`."""
    return sum(release(known)[:2] < release(version)[:2] for known in RELEASES)


def torch_of_its_time(library: str, version: str) -> str:
    return LIBRARIES[library].torch_at(version) if library in COMPANIONS else "0"


def latest_sign(root: Path, after: str) -> Optional[Sign]:
    """What in the source under `root` needs the latest torch, if that is later than `after`."""
    signs = [sign for sign in _signs() if release(sign[0]) > release(after)]
    latest = None
    for path in python_files([root]):
        try:
            text = path.read_bytes().decode("latin-1")
        except OSError:
            continue
        code = None
        for version, spelling, quick, exact in signs:
            if quick in text and (not latest or release(version) > release(latest.version)):
                code = code or re.sub(_STRING_OR_COMMENT, lambda match: "\n" * match.group().count("\n"), text)
                found = re.search(exact or _whole(spelling), code)
                if found:
                    latest = Sign(version, spelling.rstrip("("), path, code.count("\n", 0, found.start()) + 1)
    return latest


def _signs() -> Iterator[Tuple[str, str, str, str]]:
    for version, spellings in _NAMES.items():
        for spelling in spellings.split():
            yield version, spelling, spelling, ""
    for version, packages in _PACKAGES.items():
        for package in packages.split():
            yield version, f"import {package}", package, rf"(?m)^[ \t]*(?:import|from) {package}\b"
    yield from _SYNTAX


def _whole(spelling: str) -> str:
    """A pattern that finds `torch.func`, but not in `torch.functional`."""
    before = r"\b" if spelling[0].isalpha() else ""
    after = r"(?![a-z])" if spelling[-1].isalpha() else ""
    return before + re.escape(spelling) + after
