"""Noting what is printed and by whom, and keeping out of it what differs between releases and is no result."""

import functools
import os
import sys
import threading
import warnings
from typing import Any, Callable

from torchcompat import frames
from torchcompat._typing import WhenImported
from torchcompat.trace.probe import Note, Probe
from torchcompat.trace.probing.patching import is_installed, is_ours_or_pythons, wrap

WORKERS = "workers"  # the source of what threads and pools print, in no fixed order

_PASSING_ON = ("write", "writelines", "emit", "flush")  # as in a class that copies the output to a file
# Their objects describe themselves in other words from release to release, and have no result to tell.
_DESCRIBED = (
    ("argparse", "Namespace"),
    ("torch.nn", "Module"),
    ("torch.optim", "Optimizer"),
    ("torchvision.transforms", ""),
    ("torchvision.datasets", ""),
)
_depth = threading.local()  # of descriptions within descriptions


def watch(probe: Probe, when_imported: WhenImported) -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is not None:
            stream.write = functools.partial(_write, probe, name, stream.write)
    if os.name == "posix":  # the output goes to a file, but the input is a terminal
        wrap(os, "get_terminal_size", lambda original, *_: original(0))
    warnings.formatwarning = lambda *_, **__: ""
    when_imported("logging", functools.partial(_watch_logging, probe))
    when_imported("tqdm", _print_bars_plainly)
    for module, name in _DESCRIBED:
        when_imported(module, functools.partial(_note_descriptions, probe, name))


def _write(probe: Probe, stream: str, write: Callable[[str], int], text: str) -> int:
    count = write(text)
    if text:
        probe.note(Note.PRINTED, _source(), f"{os.getpid()} {threading.get_ident()} {stream}", _is_own(), text)
    return count


def _source() -> str:
    """The same for lines that come in a fixed order."""
    processes = sys.modules.get("multiprocessing.process")
    process = processes and processes.current_process()
    if threading.current_thread() is not threading.main_thread() or (process and process.daemon):
        return WORKERS
    ranks = [os.environ.get("RANK", ""), *map(str, process._identity if process else ())]
    return " ".join(filter(None, ranks))


def _is_own() -> bool:
    """Whether the project is printing, and not a library."""
    for frame in frames.outward():
        module = str(frame.f_globals.get("__name__"))
        if module.startswith("torchcompat.legacy"):  # it stands for a library
            return False
        if module.endswith("launching.headless") or frame.f_code is _set_text.__code__:
            return True  # it passes on what a notebook shows, or what was put beside a bar
        if not (is_ours_or_pythons(frame) or frame.f_code.co_name in _PASSING_ON):
            return not is_installed(frame)
    return False


def _watch_logging(probe: Probe, logging: Any) -> None:
    make_record = logging.getLogRecordFactory()

    def factory(*args: Any, **kwargs: Any) -> Any:
        record = make_record(*args, **kwargs)
        record.lineno = 0  # of a call that spans lines, Python 3.7 gave the last and later ones give the first
        record.relativeCreated = record.process = record.thread = 0
        if "-packages" in str(record.pathname):
            probe.note(Note.LOGGED, str(record.msg).partition("%")[0])
        return record

    logging.setLogRecordFactory(factory)


def _print_bars_plainly(package: Any) -> None:
    """A bar is redrawn as time passes. In its place, each text that the script puts beside it gets a line."""
    bar = package.tqdm
    bar.status_printer = staticmethod(lambda *_, **__: lambda *_, **__: None)
    for part, method in (("desc", "set_description"), ("postfix", "set_postfix")):
        for name in (method, f"{method}_str"):
            wrap(bar, name, functools.partial(_set_text, part))


def _set_text(_part: str, _original: Callable[..., Any], *args: Any, **kwargs: Any) -> None:
    """Its keywords are the script's, so its own parameters have unlikely names."""
    _original(*args, **kwargs)
    if not args[0].disable:
        print(getattr(args[0], _part), file=sys.stderr)


def _note_descriptions(probe: Probe, name: str, module: Any) -> None:
    def describe(original: Callable[[Any], str], value: Any) -> str:
        _depth.value = getattr(_depth, "value", 0) + 1
        try:
            text = original(value)
        finally:
            _depth.value -= 1
        if not _depth.value:
            probe.note(Note.DESCRIPTION, text, type(value).__name__)
        return text

    classes = [each for key, each in vars(module).items() if isinstance(each, type) and name in ("", key)]
    for cls in {base for each in classes for base in each.__mro__}:
        is_new = not hasattr(vars(cls).get("__repr__"), "__wrapped__")
        if "__repr__" in vars(cls) and is_new and cls.__module__.startswith(module.__name__.partition(".")[0]):
            wrap(cls, "__repr__", describe)
