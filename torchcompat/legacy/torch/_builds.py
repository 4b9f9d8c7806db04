"""A hook on every build that goes through `torch.utils.cpp_extension`, with or without ninja."""

import contextlib
import functools
import inspect
import os
import re
from pathlib import Path
from types import ModuleType
from typing import Any, Callable, Dict, Iterable, Iterator, List, Optional

import torch

TORCH_HEADERS = Path(torch.__file__).parent / "include"

_INCLUDE = re.compile(r'(?m)^\s*#\s*include\s*[<"]([^>"\n]+)')
_USES_TORCH = re.compile(r'#\s*include\s*[<"](torch|ATen|c10|TH|THC)/')


class Build:
    """What the compilers will be told for one extension. An adjustment changes it in place."""

    def __init__(self, sources: Iterable[Any], **lists: Optional[Iterable[Any]]) -> None:
        self.sources = [Path(source) for source in sources]
        self.cxx, self.nvcc, self.link, self.folders = (
            [str(each) for each in lists[name] or ()] for name in ("cxx", "nvcc", "link", "folders")
        )
        self.code = ""  # of the sources, and of all that they include but torch's and CUDA's headers
        self.cuda_home: Optional[str] = None  # None if nothing is compiled with nvcc
        self.environment: Dict[str, str] = {}  # for the time of the build


Adjustment = Callable[[Build], None]
_adjustments: Dict[str, Adjustment] = {}


def adjust_builds(name: str, adjustment: Adjustment, cpp_extension: Any) -> None:
    """Adjustments are made in the order of their names."""
    if not _adjustments:
        cpp_extension._jit_compile = _for_load(cpp_extension._jit_compile, cpp_extension)
        command = cpp_extension.BuildExtension
        command.build_extensions = _for_setuptools(command.build_extensions, cpp_extension)
    _adjustments[name] = adjustment


def _for_load(original: Callable[..., Any], cpp_extension: ModuleType) -> Callable[..., Any]:
    names = {
        "cxx": "extra_cflags",
        "nvcc": "extra_cuda_cflags",
        "link": "extra_ldflags",
        "folders": "extra_include_paths",
    }

    @functools.wraps(original)
    def jit_compile(*args: Any, **kwargs: Any) -> Any:
        given = inspect.signature(original).bind(*args, **kwargs).arguments
        build = Build(given["sources"], **{ours: given[theirs] for ours, theirs in names.items()})
        build.folders = list(map(os.path.abspath, build.folders))  # as torch will
        if _adjusted(build, cpp_extension):
            given.update({theirs: getattr(build, ours) for ours, theirs in names.items()})
        with _environment(build.environment):
            return original(**given)

    return jit_compile


def _for_setuptools(original: Callable[..., Any], cpp_extension: ModuleType) -> Callable[..., Any]:
    @functools.wraps(original)
    def build_extensions(command: Any) -> Any:
        environment = {}
        for extension in command.extensions:
            flags = extension.extra_compile_args
            flags = flags if isinstance(flags, dict) else {"cxx": flags, "nvcc": flags}
            build = Build(
                extension.sources,
                cxx=flags.get("cxx"),
                nvcc=flags.get("nvcc"),
                link=extension.extra_link_args,
                folders=extension.include_dirs,
            )
            if _adjusted(build, cpp_extension, command.include_dirs):
                extension.extra_compile_args = {**flags, "cxx": build.cxx, "nvcc": build.nvcc}
                extension.extra_link_args, extension.include_dirs = build.link, build.folders
                environment.update(build.environment)
        with _environment(environment):
            return original(command)

    return build_extensions


def _adjusted(build: Build, cpp_extension: ModuleType, more_folders: Iterable[str] = ()) -> bool:
    """Whether anything changed. Code that does not use torch, such as Cython's, is left alone."""
    cuda_home = cpp_extension.CUDA_HOME
    flagged = re.findall(r"(?<![^\0\s])-I[\0\s]?([^\0]+)", "\0".join([*build.cxx, *build.nvcc]))
    folders = map(Path, [*build.folders, *flagged, *more_folders])
    foreign = {TORCH_HEADERS, Path(cuda_home, "include") if cuda_home else None}
    build.code = "\n".join(
        _texts(build.sources, [each for each in folders if foreign.isdisjoint([each, *each.parents])])
    )
    if any(source.suffix == ".cu" for source in build.sources):
        build.cuda_home = cuda_home
    before = repr(vars(build))
    if _USES_TORCH.search(build.code):
        for name in sorted(_adjustments):
            _adjustments[name](build)
    return repr(vars(build)) != before


def _texts(files: List[Path], folders: List[Path]) -> Iterator[str]:
    waiting, seen = list(files), set()
    while waiting:
        file = waiting.pop()
        real = os.path.realpath(file)
        if real not in seen and os.path.isfile(real):
            seen.add(real)
            text = file.read_text("utf-8-sig", "replace")
            waiting += [folder / name for name in _INCLUDE.findall(text) for folder in (file.parent, *folders)]
            yield text


@contextlib.contextmanager
def _environment(variables: Dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)
