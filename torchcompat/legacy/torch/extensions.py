"""Headers and flags for old C++ and CUDA extensions. One that shows no need of them is built as without the shims."""

import functools
import os
import re
import subprocess
import sys
from pathlib import Path
from types import ModuleType
from typing import Callable, List, Set

import torch

from torchcompat import effects, versions
from torchcompat.legacy.torch._builds import TORCH_HEADERS, Build, adjust_builds

HEADERS = Path(__file__).with_name("include")

_ARCH_LIST = "TORCH_CUDA_ARCH_LIST"
# Flags are searched joined by null characters, since an option and its value may be one item or two.
_START, _GAP = r"(?<![^\0\s])", r"[\0\s=]+"
_STANDARD = re.compile(rf"{_START}(?:-Xcompiler{_GAP})?(?:--?std{_GAP}|/std:)(?:c|gnu)\+\+(\w\w)\b")
_ARCHITECTURE = re.compile(rf"{_START}--?(?:gencode|generate-code|(?:gpu-)?code|arch|gpu-architecture){_GAP}[^\0\s]+")
_INCLUDE_FOLDER = re.compile(r"(?<![^\0])-I\0?([^\0]+)")
_YEARS = {"98": "03", "0x": "11", "1y": "14", "1z": "17", "2a": "20"}


def add_header(break_id: str, name: str, need: str, since: str, before: str) -> Callable[[ModuleType], None]:
    """The setting that gives our header `name` to code in which `need` is found, on those releases of torch."""

    def adjust(build: Build) -> None:
        if versions.at_least("torch", since) and not versions.at_least("torch", before) and re.search(need, build.code):
            _force_include(build, name)
            if (HEADERS / name).is_dir():  # with headers that the code includes by itself
                build.folders.append(str(HEADERS / name))
            _check_launches(build)
            effects.note(break_id)

    return functools.partial(adjust_builds, name, adjust)


def _force_include(build: Build, name: str) -> None:
    header = f"torchcompat/{name}.h"
    build.cxx += [f"/FI{header}"] if sys.platform == "win32" else ["-include", header]
    build.nvcc += ["-include", header]
    build.folders += [] if str(HEADERS) in build.folders else [str(HEADERS)]


def _check_launches(build: Build) -> None:
    """We let this be built without a GPU, so it must not give made-up results if it is also called without one."""
    flag = "-Wl,--wrap=__cudaPushCallConfiguration"
    if build.cuda_home and sys.platform == "linux" and flag not in build.link and not torch.cuda.is_available():
        _force_include(build, "launch_check")
        build.link.append(flag)


def mend_flags(cpp_extension: ModuleType) -> None:
    adjust_builds("extension-flags", _mend_flags, cpp_extension)


def _mend_flags(build: Build) -> None:
    before = repr(vars(build))
    _drop_old_standards(build)
    _anchor_folders(build)
    if build.cuda_home and not torch.version.hip:
        _choose_architectures(build, _known_architectures(build.cuda_home))
    if repr(vars(build)) != before:
        _check_launches(build)
        effects.note("extension-flags")


def _drop_old_standards(build: Build) -> None:
    """torch then passes its own."""
    demand = re.search(r"#error C\+\+(\d\d)", (TORCH_HEADERS / "ATen/ATen.h").read_text("utf-8"))
    oldest = demand[1] if demand else "14"
    for flags in (build.cxx, build.nvcc):
        _replace(flags, _STANDARD, lambda flag: "" if _YEARS.get(flag[1], flag[1]) < oldest else flag[0])


def _anchor_folders(build: Build) -> None:
    """ninja runs the compiler in the build folder, and distutils ran it in this one."""

    def take_out(flag: "re.Match[str]") -> str:
        if os.path.isabs(flag[1]) or not os.path.isdir(flag[1]):
            return flag[0]
        build.folders.append(flag[1])
        return ""

    for flags in (build.cxx, build.nvcc):
        _replace(flags, _INCLUDE_FOLDER, take_out)
    build.folders = [each if os.path.isabs(each) else os.path.abspath(each) for each in build.folders]


def _choose_architectures(build: Build, known: Set[int]) -> None:
    """A list with one that nvcc has dropped goes as a whole, since it also predates the card at hand."""
    if not known:
        return
    flagged = _ARCHITECTURE.findall("\0".join(build.nvcc))
    if any(int(number) < min(known) for number in re.findall(r"(?:sm|compute)_(\d+)", " ".join(flagged))):
        _replace(build.nvcc, _ARCHITECTURE, lambda _: "")
        flagged = []
    listed = os.environ.get(_ARCH_LIST, "")
    is_outdated = any(int(major + minor) < min(known) for major, minor in re.findall(r"(\d+)\.(\d)", listed))
    if is_outdated or not (listed or flagged or torch.cuda.is_available()):
        # By default torch builds for the cards that it sees, and fails if there is none. PTX serves any later card.
        build.environment[_ARCH_LIST] = "" if torch.cuda.is_available() else f"{min(known) / 10}+PTX"


def _known_architectures(cuda_home: str) -> Set[int]:
    """Empty if nvcc is missing, which torch will report, or is too old to say."""
    try:
        said = subprocess.run([os.path.join(cuda_home, "bin", "nvcc"), "--list-gpu-arch"], capture_output=True).stdout
    except OSError:
        return set()
    return set(map(int, re.findall(rb"compute_(\d+)", said)))


def _replace(flags: List[str], pattern: "re.Pattern[str]", replacement: "Callable[[re.Match[str]], str]") -> None:
    joined = "\0".join(flags)
    replaced = pattern.sub(replacement, joined)
    if replaced != joined:
        flags[:] = filter(None, map(str.strip, replaced.split("\0")))
