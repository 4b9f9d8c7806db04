"""Noticing code that runs without the shims although they are on, so that the summary can name it."""

import os
import sys
from types import FrameType, ModuleType
from typing import Iterable

from torchcompat import frames
from torchcompat.folders import OWN_PACKAGE, is_installed
from torchcompat.runtime import ending
from torchcompat.runtime.compiling import Compiler
from torchcompat.runtime.importing import modules_from, when_imported
from torchcompat.runtime.journal import LIBRARY, OUTSIDE, UNREACHED, Journal
from torchcompat.runtime.shims import dynamo
from torchcompat.source.ipython import is_cell
from torchcompat.source.project import Project

_NOT_FILES = {"<string>": "the code of `python -c`", "<stdin>": "the code on Python's standard input"}


def watch(project: Project, compiler: Compiler, journal: Journal) -> None:
    def note(files: Iterable[str]) -> None:
        missed = {file for file in files if file not in compiler.compiled and project.contains(file)}
        missed = {os.path.realpath(file) for file in missed if os.path.isfile(file) and not is_cell(file)}
        for file in missed and missed - set(map(os.path.realpath, compiler.compiled)):
            journal.add(UNREACHED, file, 0)

    def look_at_the_stack(_: ModuleType) -> None:
        """Whatever way a script was started, it is running when it imports torch."""
        stack = list(frames.outward())
        note(frame.f_code.co_filename for frame in stack if frame.f_code.co_name == "<module>")
        first = stack[-1].f_code
        script = first.co_filename
        if script in _NOT_FILES:
            # Workers are started in these ways too, and only call a library's function.
            if any(name.partition(".")[0] == "torch" for name in first.co_names) or all(map(_is_importing, stack)):
                journal.add(UNREACHED, _NOT_FILES[script], 0)
        elif script.endswith(".py") and not (is_installed(script) or project.contains(script)):
            journal.add(OUTSIDE, script, 0)

    def look_at_the_modules() -> None:
        loaded = modules_from(lambda file: file.endswith((".py", ".pyc")) and not is_installed(file))
        scripts = [word for word in sys.argv[:1] if str(word).endswith((".py", ".pyc"))]
        note([*(vars(module)["__file__"] for module in loaded.values()), *scripts])

    if "torch" not in sys.modules:
        when_imported("torch", look_at_the_stack)
    ending.at_end(look_at_the_modules)


def watch_libraries(project: Project, journal: Journal, torch: ModuleType) -> None:
    """Those outside the project that build layers or step an optimizer. torch has had the hooks since 2.0."""

    def note(*_: object) -> None:
        frame = None if dynamo.is_tracing() else frames.caller(_is_outside_torch)
        file = frame.f_code.co_filename if frame else ""
        if "-packages" in file and not project.contains(file):
            journal.add(LIBRARY, frames.package_of(frame), 0)

    if hasattr(torch.nn.modules.module, "register_module_parameter_registration_hook"):
        torch.nn.modules.module.register_module_parameter_registration_hook(note)
        sys.modules["torch.optim.optimizer"].register_optimizer_step_pre_hook(note)


def _is_outside_torch(frame: FrameType) -> bool:
    return frames.package_of(frame) not in ("torch", "torchvision", frames.DECORATORS)


def _is_importing(frame: FrameType) -> bool:
    code = frame.f_code
    return code.co_name == "<module>" or code.co_filename.startswith(("<frozen importlib", *OWN_PACKAGE))
