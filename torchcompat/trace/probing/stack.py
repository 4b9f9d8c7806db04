"""Noting what a script may print of its libraries, and its use of functions whose old results no shim gives back."""

import atexit
import functools
import os
import sys
from types import FunctionType, ModuleType
from typing import Any, Callable

from torchcompat._typing import WhenImported
from torchcompat.folders import OWN_PACKAGE, STANDARD_LIBRARY
from torchcompat.trace.probe import Note, Probe
from torchcompat.trace.probing.patching import wrap

_JPEG = "JPEG files are decoded differently by other releases of Pillow and OpenCV"
# A module, a function or method in it, and what is known to differ there.
_KNOWN_DIFFERENCES = (
    ("PIL.JpegImagePlugin", "JpegImageFile.load_read", _JPEG),
    ("cv2", "warpAffine", "OpenCV's warps round differently"),
    ("cv2", "warpPerspective", "OpenCV's warps round differently"),
    ("scipy.ndimage", "shift", "scipy's `ndimage` treats the border differently"),
    ("librosa.effects", "pitch_shift", "librosa's `pitch_shift` resamples differently"),
)


def describe(probe: Probe, when_imported: WhenImported) -> None:
    probe.note(Note.SEARCH_PATH, *sys.path)
    sys.version = sys.version.replace("\n", "")  # old Pythons print it as two lines
    for name in ("version", "executable", "prefix", "base_prefix"):
        probe.note(Note.FACT, f"sys.{name}", getattr(sys, name))
    probe.note(Note.FACT, "Python", sys.version.split()[0])
    probe.note(Note.FACT, "site-packages", os.path.join("python{}.{}".format(*sys.version_info), "site-packages"))
    when_imported("torch", functools.partial(_describe_torch, probe))
    environment = functools.partial(_note_result, probe, "environment", "get_pretty_env_info")
    when_imported("torch.utils.collect_env", environment)
    when_imported("datasets.builder", functools.partial(_note_dataset_caches, probe))
    atexit.register(_describe_libraries, probe)
    for module, name, difference in _KNOWN_DIFFERENCES:
        when_imported(module, functools.partial(_watch, probe, name, difference))


def _note_dataset_caches(probe: Probe, module: Any) -> None:
    """Each release of Hugging Face's datasets lays its cache out in its own way."""

    def prepare(original: Callable[..., Any], builder: Any, *args: Any, **kwargs: Any) -> Any:
        probe.note(Note.NO_RESULT, os.path.realpath(os.path.join(builder._cache_dir_root, builder.name)))
        return original(builder, *args, **kwargs)

    wrap(getattr(module, "DatasetBuilder", None), "download_and_prepare", prepare)


def _note_result(probe: Probe, fact: str, function: str, module: Any) -> None:
    def call(original: Callable[[], Any]) -> Any:
        result = original()
        probe.note(Note.FACT, fact, str(result))
        return result

    wrap(module, function, call)


def _describe_torch(probe: Probe, torch: Any) -> None:
    probe.note(Note.FACT, "prefix of torch", sys.prefix)
    probe.note(Note.FACT, "CUDA", str(torch.version.cuda))
    _note_result(probe, "cuDNN", "version", torch.backends.cudnn)
    _note_result(probe, "configuration", "show", getattr(torch, "__config__", None))


def _describe_libraries(probe: Probe) -> None:
    files = {
        name: vars(module).get("__file__") for name, module in sys.modules.copy().items() if type(module) is ModuleType
    }
    installed = {name for name, file in files.items() if "-packages" in str(file)}
    for name in installed:
        if "." not in name and "__version__" in vars(sys.modules[name]):
            probe.note(Note.FACT, name, str(sys.modules[name].__version__))
    not_own = (*STANDARD_LIBRARY, *OWN_PACKAGE)
    own = (name for name, file in files.items() if file and name not in installed and not str(file).startswith(not_own))
    values = [value for name in own for value in vars(sys.modules[name]).values()]
    homes = {each.__name__ for each in values if type(each) is ModuleType}
    homes |= {str(each.__module__) for each in values if issubclass(type(each), (type, FunctionType))}
    probe.note(Note.IMPORTED, *{name.partition(".")[0] for name in homes & installed})


def _watch(probe: Probe, name: str, difference: str, module: Any) -> None:
    note = functools.lru_cache()(functools.partial(probe.note, Note.KNOWN_DIFFERENCE))

    def call(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        note(difference)
        return original(*args, **kwargs)

    owner, _, name = name.rpartition(".")
    wrap(getattr(module, owner) if owner else module, name, call)
