"""Reading a file that a run wrote, as text and arrays. No class that a pickle names is imported or called."""

import importlib
import io
import pickle
import re
import types
import warnings
from pathlib import Path
from typing import Any, Dict, List, Mapping, NamedTuple, Optional, Set

_LARGEST_TEXT = 20_000_000  # bytes
_IMAGES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*", b"BM", b"P5\n", b"P6\n")
_TORCH_MAGIC = b"\x80\x02\x8a\x0a"
_DEEPEST = 30
_BLOCK = 8  # pixels; lossy encoders agree on the mean of a block, within `_LOSSY_LEVELS`
_LOSSY_LEVELS = 2
# What rebuilds an array or a plain container.
_REBUILDERS = re.compile(
    r"numpy(\._?core\.\w+)?:(_reconstruct|_frombuffer|scalar|ndarray|dtype)|torch\._utils:_rebuild_(tensor|parameter)\w*"
    r"|torch:(\w+Storage|Size)|collections:OrderedDict|_codecs:encode|(builtins|__builtin__):(set|frozenset|bytearray)"
)
# Keys of an optimizer's or a scheduler's state, whose layout is each release's own. The trace compares their effects.
_STATE_KEYS = {"param_groups", "base_lrs", "num_bad_epochs"}
_GENERATOR_SIZES = (5048, 5056)  # of torch's random state, in bytes


class FileContents(NamedTuple):
    text: str = ""
    arrays: Mapping[str, Any] = {}
    values: Mapping[str, str] = {}  # numbers and strings, by the keys that lead to them
    bits: int = 0  # of an image, for each value
    slack: float = 0  # the mean difference that a lossy encoder makes
    is_checkpoint: bool = False


def read(path: Path) -> Optional[FileContents]:
    """None for a format that is not known here, or whose library is not installed."""
    with open(path, "rb") as file:
        head = file.read(4096)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return _read(path, head)
        except Exception:  # each library has errors of its own for a file that is cut short, or of another kind
            return None


def _read(path: Path, head: bytes) -> Optional[FileContents]:
    load = importlib.import_module
    if head.startswith(_IMAGES) and (b"\0" in head or not head.startswith(b"BM")):
        return _image(path, head)
    if head.startswith(b"\x93NUMPY"):
        return _flattened(_array(path.read_bytes()))
    if head.startswith(b"PK\3\4") and b"data.pkl" not in head[:300]:
        with load("zipfile").ZipFile(path) as archive:
            return _flattened({name: _array(archive.read(name)) for name in archive.namelist()})
    if head.startswith((b"PK\3\4", _TORCH_MAGIC)):
        return _flattened(_checkpoint(path.read_bytes()))._replace(is_checkpoint=True)
    if head.startswith(b"\x80"):
        return _flattened(_Unpickler(io.BytesIO(path.read_bytes())).load())
    if head.startswith(b"MATLAB"):
        return _flattened({name: each for name, each in load("scipy.io").loadmat(path).items() if name[:2] != "__"})
    if head.startswith(b"\x89HDF"):
        found: Dict[str, Any] = {}
        with load("h5py").File(path, "r") as store:
            store.visititems(lambda name, each: found.update({name: each[()]} if hasattr(each, "dtype") else {}))
        return _flattened(found)
    if head.startswith(b"RIFF") and head[8:12] == b"WAVE":
        rate, samples = load("scipy.io.wavfile").read(path)
        return _flattened({"rate": rate, "samples": samples / 1.0})
    if b"\0" in head or path.stat().st_size > _LARGEST_TEXT or path.suffix in (".svg", ".pdf", ".eps", ".html"):
        return None
    text = path.read_text("utf-8", "replace")
    if path.suffix in (".yaml", ".yml"):  # releases lay it out differently
        return _flattened(load("yaml").load(text, load("yaml").BaseLoader))
    return FileContents(text)


def _image(path: Path, head: bytes) -> FileContents:
    import numpy
    from PIL import Image, ImageSequence

    with Image.open(path) as image:
        if image.format in ("JPEG", "GIF"):
            size = max(image.width // _BLOCK, 1), max(image.height // _BLOCK, 1)
            frames = [frame.convert("RGB").resize(size, Image.BOX) for frame in ImageSequence.Iterator(image)]
            values = {"size": f"{image.width} by {image.height}"}
            return FileContents("", {"": numpy.stack(list(map(numpy.asarray, frames)))}, values, 8, _LOSSY_LEVELS)
        pixels = numpy.asarray(image.convert("RGBA") if image.mode == "P" else image)
        bits = max(head[24], 8) if image.format == "PNG" else 8 * pixels.itemsize  # Pillow cuts colour down to 8
        return FileContents(
            "", {"": pixels.astype("uint16") if bits == 16 and image.format == "PNG" else pixels}, bits=bits
        )


def _array(data: bytes) -> Any:
    import numpy

    if b"'|O'" in data[:128]:
        return _Unpickler(io.BytesIO(data[data.index(b"\n", 10) + 1 :])).load()
    return numpy.load(io.BytesIO(data), allow_pickle=False)


def _checkpoint(data: bytes) -> Any:
    import torch

    module, file = types.ModuleType("pickle"), io.BytesIO(data)
    vars(module).update(Unpickler=_Unpickler, load=lambda stream, **_: _Unpickler(stream).load())
    # Not through `torch.load` where there is a way around it, since that of 1.13 ignores the module.
    parts = torch.serialization
    if data.startswith(_TORCH_MAGIC):
        return getattr(parts, "_legacy_load", torch.load)(file, "cpu", module)
    with parts._open_zipfile_reader(file) as archive:
        return parts._load(archive, "cpu", module)


class _Object(dict):  # type: ignore[type-arg]
    """Stands for an instance of any class, and keeps only what it was built from."""

    def __new__(cls, *args: Any, **kwargs: Any) -> "_Object":
        return super().__new__(cls)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self["arguments"] = args

    def __hash__(self) -> int:  # type: ignore[override]
        return id(self)

    def __setstate__(self, state: Any) -> None:
        self.update(state if isinstance(state, dict) else {"state": state})

    def extend(self, items: List[Any]) -> None:
        self.setdefault("items", []).extend(items)


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("torch.storage", "_load_from_bytes"):
            return _checkpoint
        return (
            super().find_class(module, name)
            if _REBUILDERS.fullmatch(f"{module}:{name}")
            else type(name, (_Object,), {})
        )


def _flattened(value: Any) -> FileContents:
    leaves: Dict[str, Any] = {}
    _add(value, "", leaves, True, set())
    values = {name: leaf for name, leaf in leaves.items() if isinstance(leaf, str)}
    return FileContents("", {name: leaf for name, leaf in leaves.items() if name not in values}, values)


def _add(value: Any, name: str, leaves: Dict[str, Any], is_plain: bool, around: Set[int]) -> None:
    """Of an object only the arrays count, since its other attributes change with its library."""
    if hasattr(value, "detach"):
        value = value.detach().to_dense() if value.is_sparse else value.detach()
        value = (value.float() if "16" in str(value.dtype) else value).numpy()
        if value.dtype == "uint8" and value.shape in [(size,) for size in _GENERATOR_SIZES]:
            return
    if hasattr(value, "dtype") and not (value.dtype.kind in "biufc" and (value.ndim or not is_plain)):
        value = value.tolist()
    if hasattr(value, "dtype"):
        leaves[name] = importlib.import_module("numpy").asarray(value)
    elif isinstance(value, (dict, list, tuple)):
        is_state = isinstance(value, dict) and not _STATE_KEYS.isdisjoint(value)
        if not is_state and id(value) not in around and len(around) < _DEEPEST:
            is_plain = is_plain and not isinstance(value, _Object)
            if is_plain and not isinstance(value, dict):
                leaves[f"{name} length"] = str(len(value))
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                _add(item, f"{name}[{str(key)!r}]", leaves, is_plain, around | {id(value)})
    elif is_plain and isinstance(value, (str, int, float, type(None))):
        leaves[name] = str(value)
