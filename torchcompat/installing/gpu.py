"""Whether the installed torch can use this machine's NVIDIA GPU, and which build can."""

import json
import shutil
import subprocess
import sys
from typing import List, NamedTuple, Optional, Sequence, Tuple

_LIMIT = 120  # seconds
_ASK_TORCH = """
import json, torch
flags = getattr(torch._C, "_cuda_getArchFlags", lambda: "")() if torch.version.cuda else ""
print(json.dumps([str(torch.__version__), torch.version.cuda, (flags or "").split()]))
"""


class Gpu(NamedTuple):
    name: str
    capability: int  # 61 for sm_61
    driver: int  # the major version


class Build(NamedTuple):
    version: str
    cuda: Optional[str]
    architectures: Sequence[str]  # such as "sm_75" and "compute_120"; empty if torch is too old to say


# torch's own builds, the newest first: a requirement, its CUDA, the GPUs that it has kernels for, and the first driver.
_BUILDS = (
    ("torch", "cu130", range(75, 130), 580),
    ("torch==2.8.0", "cu128", range(70, 130), 525),
    ("torch==2.7.1", "cu126", range(50, 100), 525),
    ("torch==2.7.1", "cu118", range(37, 100), 450),
)
_FIRST_DRIVER = {"11": 450, "12": 525, "13": 580}  # of each CUDA


def advice() -> str:
    """Nothing if there is no such GPU, or if all is well."""
    gpus = _gpus()
    said = _output(sys.executable, "-I", "-c", _ASK_TORCH) if gpus else ""
    build = Build(*json.loads(said.splitlines()[-1])) if said else None
    return next(filter(None, (advice_for(gpu, build) for gpu in gpus if build)), "")


def advice_for(gpu: Gpu, build: Build) -> str:
    if not build.cuda:
        cause = "it was built without CUDA, as PyPI's builds for Windows are"
    elif build.architectures and not any(_runs_on(each, gpu.capability) for each in build.architectures):
        cause = f"it has kernels for {' '.join(build.architectures)}, and the GPU is sm_{gpu.capability}"
    elif gpu.driver < _FIRST_DRIVER.get(build.cuda.partition(".")[0], 0):
        cause = f"the driver, {gpu.driver}, is too old for its CUDA {build.cuda}"
    else:
        return ""
    cures = (
        f"This build can: pip install --force-reinstall {torch} torchvision --index-url "
        f"https://download.pytorch.org/whl/{cuda}"
        for torch, cuda, capabilities, driver in _BUILDS
        if gpu.capability in capabilities and gpu.driver >= driver
    )
    cure = next(cures, "No recent build can; use `torchcompat run --cpu`")
    return f"torch {build.version} cannot use the {gpu.name}: {cause}. {cure}"


def _runs_on(architecture: str, capability: int) -> bool:
    """A kernel runs on later GPUs of its generation, and PTX ("compute") on all later ones."""
    kind, _, digits = architecture.partition("_")
    number = int(digits.rstrip("af"))
    return number <= capability and (kind == "compute" or number // 10 == capability // 10)


def _gpus() -> List[Gpu]:
    tool = shutil.which("nvidia-smi")
    said = _output(tool, "--query-gpu=name,compute_cap,driver_version", "--format=csv,noheader") if tool else ""
    rows: List[Tuple[str, ...]] = [tuple(line.rsplit(", ", 2)) for line in said.splitlines() if line.count(", ") > 1]
    numbers = ((name, capability.replace(".", ""), driver.partition(".")[0]) for name, capability, driver in rows)
    return [
        Gpu(name, int(capability), int(driver))
        for name, capability, driver in numbers
        if (capability + driver).isdigit()
    ]


def _output(*command: str) -> str:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_LIMIT, check=True)
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode(errors="replace").strip()
