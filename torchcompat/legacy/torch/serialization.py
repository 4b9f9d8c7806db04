"""`torch.load` of the files that it used to read."""

import os
import pickle
import re
from typing import Any, Callable

from torchcompat import effects, versions
from torchcompat.legacy._safe_pickle import portable
from torchcompat.legacy._safe_pickle.errors import UnsafePickleError, bookmark, naming
from torchcompat.legacy._safe_pickle.unpickler import load_plain, load_with

# What making a `torch.cuda.FloatTensor` raises, or giving it a storage on the CPU.
_NO_GPU_TYPE = r"(?i)torch\.cuda\.\w+Tensor|(NVIDIA|CUDA) driver|CUDA (enabled|GPUs)|initialize CUDA|different device"


def load(original: Callable[..., Any], f: Any, *args: Any, **kwargs: Any) -> Any:
    """Read the data and the objects that torch's own short list leaves out."""
    rewind = bookmark(f)
    try:
        return original(f, *args, **kwargs)
    except (pickle.UnpicklingError, RuntimeError) as error:
        if not _refused_by_default(error, *args, **kwargs):
            raise
        is_script = "TorchScript archive" in str(error)
    rewind()
    with naming(f):
        if is_script:  # torch would hand it to `jit.load`, past any unpickler
            raise UnsafePickleError("a TorchScript program")
        loaded = load_plain(original, f, *args, **kwargs)
    effects.note("torch-load")
    return loaded


def load_trusted(original: Callable[..., Any], f: Any, *args: Any, **kwargs: Any) -> Any:
    rewind = bookmark(f)
    try:
        return original(f, *args, **kwargs)
    except (pickle.UnpicklingError, RuntimeError) as error:
        if not _refused_by_default(error, *args, **kwargs):
            raise
    rewind()
    effects.note("trust-pickles")
    return original(f, *args, **{**kwargs, "weights_only": False})


def load_python2(original: Callable[..., Any], f: Any, *args: Any, **kwargs: Any) -> Any:
    """Python 2 kept raw bytes in `str`. Latin-1 maps each to one character, and numpy maps them back."""
    rewind = bookmark(f)
    try:
        return original(f, *args, **kwargs)
    except UnicodeDecodeError:
        if "encoding" in kwargs or _has_unpickler(*args, **kwargs):
            raise
    rewind()
    if versions.at_least("torch", "1.1"):
        loaded = original(f, *args, encoding="latin1", **kwargs)
    else:  # it takes no options for the unpickler
        loaded = load_with(_Latin1Pickle, original, f, *args, **kwargs)
    effects.note("python2-checkpoints")
    return loaded


def load_foreign_paths(original: Callable[..., Any], f: Any, *args: Any, **kwargs: Any) -> Any:
    return _load_portably("foreign-paths", portable.FOREIGN_PATH, original, f, args, kwargs)


def load_gpu_tensors(original: Callable[..., Any], f: Any, *args: Any, **kwargs: Any) -> Any:
    return _load_portably("pickled-gpu-tensors", _NO_GPU_TYPE, original, f, args, kwargs)


def _load_portably(break_id: str, symptom: str, original: Callable[..., Any], f: Any, args: Any, kwargs: Any) -> Any:
    """Only for a call that trusts the file already. The allow-list converts such classes by itself."""
    rewind = bookmark(f)
    try:
        return original(f, *args, **kwargs)
    except (RuntimeError, TypeError, AssertionError) as error:
        weights_only = kwargs.get("weights_only")
        is_trusting = not versions.at_least("torch", "2.6") if weights_only is None else not weights_only
        has_unpickler = _has_unpickler(*args, **kwargs)
        if not re.search(symptom, str(error)) or has_unpickler or not is_trusting or _is_weights_only_forced():
            raise
    rewind()
    effects.note(break_id)
    return load_with(portable, original, f, *args, **kwargs)


def _has_unpickler(map_location: Any = None, pickle_module: Any = None, **_: Any) -> bool:
    return pickle_module is not None


def _is_weights_only_forced() -> bool:
    return os.environ.get("TORCH_FORCE_WEIGHTS_ONLY_LOAD", "").lower() in ("1", "y", "yes", "true")


def _refused_by_default(
    error: Exception, map_location: Any = None, pickle_module: Any = None, *, weights_only: Any = None, **_: Any
) -> bool:
    """Whether `error` comes of `weights_only`, and nobody asked for that."""
    if _is_weights_only_forced() or weights_only is not None or pickle_module is not None:
        return False
    return isinstance(error, UnsafePickleError) or "weights_only" in str(error)


class _Latin1Pickle:
    @staticmethod
    def Unpickler(file: Any) -> pickle.Unpickler:
        return pickle.Unpickler(file, encoding="latin1")

    @staticmethod
    def load(file: Any) -> Any:
        return pickle.load(file, encoding="latin1")
