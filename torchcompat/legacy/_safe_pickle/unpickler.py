"""Unpickling that builds data and runs no code. The module can be given to `torch.load` as its `pickle_module`.

A pickle can call whatever it can name, with any arguments, and set state on whatever it can reach. So every name
allowed here must be harmless under any call, and state goes only to plain instances. For any other
class the file gets blanks, which become its objects when the file has been read.
"""

import _compat_pickle
import contextlib
import io
import pickle
import re
import sys
import tarfile
import types
from importlib import import_module
from typing import IO, Any, Callable, ClassVar, Dict, List, NoReturn

from torchcompat import versions
from torchcompat.legacy._safe_pickle import classes, objects, portable
from torchcompat.legacy._safe_pickle.errors import UnsafePickleError, bookmark, opened

_STANDARD = {
    "_codecs": "encode",
    "argparse": "Namespace",
    "builtins": "bool bytearray bytes complex dict float frozenset int list object range set slice str tuple",
    "collections": "Counter OrderedDict defaultdict deque",
    "copyreg": "_reconstructor",
    "datetime": "date datetime time timedelta timezone",
    "decimal": "Decimal",
    "fractions": "Fraction",
    "pathlib": "Path PosixPath PurePosixPath PureWindowsPath WindowsPath",
    "types": "SimpleNamespace",
}
_TORCH = {
    "torch": "Size Tensor device",
    "torch._tensor": "_rebuild_from_type_v2",
    "torch._utils": "_rebuild_parameter _rebuild_parameter_with_state _rebuild_qtensor _rebuild_sparse_tensor"
    " _rebuild_tensor _rebuild_tensor_v2 _rebuild_tensor_v3 _rebuild_meta_tensor_no_storage",
    "torch.autograd.variable": "Variable",
    "torch.nn.backends.thnn": "_get_thnn_function_backend",
    "torch.nn.parameter": "Parameter",
    "torch.serialization": "_get_layout",
    "torch.storage": "UntypedStorage",
}
_MOVED = {"pathlib._local": "pathlib", "torch.tensor": "torch._tensor"}


def find_global(module: str, name: str) -> Any:
    """What a file of plain data gets for a global. Only allow-listed modules are imported."""
    python3_module = _compat_pickle.IMPORT_MAPPING.get(module, module)
    module, name = _compat_pickle.NAME_MAPPING.get((module, name), (python3_module, name))
    home = _MOVED.get(module, module)
    library = home.partition(".")[0]
    if portable.is_foreign_path(module, name):
        return portable.native_path
    if name in _STANDARD.get(home, "").split() or name in _TORCH.get(home, "").split():
        return getattr(import_module(home), name)
    if library in ("numpy", "imageio"):
        from torchcompat.legacy._safe_pickle.arrays import numpy_global

        found = numpy_global(home, name)
    elif library == "scipy":
        from torchcompat.legacy._safe_pickle.sparse import sparse_global

        found = sparse_global(home, name)
    elif library == "torch":
        found = _torch_global(home, name)
    else:
        found = None
    if found is None:
        found = _allowed_by_the_user().get(f"{module}.{name}")
    if found is None:
        raise UnsafePickleError(f"{module}.{name}")
    return found


def set_state(instance: Any, state: Any) -> Any:
    """Give `instance` its saved state. The result takes its place, and may be another object."""
    if callable(instance) and type(instance) not in _allowed_by_the_user().values():
        raise UnsafePickleError(f"a change to {getattr(instance, '__name__', 'a function')}")
    if type(instance).__module__ == f"{__package__}.sparse":
        return instance.build(state)
    if type(instance).__module__.startswith("scipy.") and type(instance) not in _allowed_by_the_user().values():
        raise UnsafePickleError("a change to a finished sparse matrix")
    if type(instance).__module__.partition(".")[0] == "numpy" or type(instance).__module__ == "mtrand":
        from torchcompat.legacy._safe_pickle.arrays import set_numpy_state

        return set_numpy_state(instance, state)
    if hasattr(type(instance), "__setstate__"):
        instance.__setstate__(state)
        return instance
    attributes, slots = state if isinstance(state, tuple) else (state, None)
    if attributes:
        vars(instance).update(attributes)
    for name, value in (slots or {}).items():
        setattr(instance, name, value)
    return instance


def _torch_global(module: str, name: str) -> Any:
    import torch

    if (module, name) == ("torch.storage", "_load_from_bytes"):
        return _load_storage
    if module == "torch.cuda" and re.fullmatch(r"[A-Za-z]+(Storage|Tensor)", name):
        return vars(torch if portable.is_absent_gpu_type(module, name) else torch.cuda).get(name)
    value = vars(torch).get(name) if module == "torch" else None
    if isinstance(value, type):
        return value if name.endswith(("Storage", "Tensor")) else None
    return value if type(value).__name__ in ("dtype", "qscheme") else None


def _load_storage(data: bytes) -> Any:
    """`pickle` stores a tensor as a checkpoint inside the pickle, which torch's own function would read on trust."""
    if data[:2] == b"PK":  # never written so, and a zip file could be TorchScript, which bypasses the unpickler
        raise UnsafePickleError("an archive in place of a tensor")
    file = io.BytesIO(data)
    _refuse_links(file)
    plain = types.ModuleType("pickle")
    vars(plain).update(Unpickler=_PlainUnpickler, load=load)
    return load_with(plain, import_module("torch.serialization").load, file)


def _allowed_by_the_user() -> Dict[str, Any]:
    """What the program has passed to `torch.serialization.add_safe_globals`."""
    entries: Any = getattr(sys.modules.get("torch.serialization"), "get_safe_globals", list)()
    named = (e if isinstance(e, tuple) else (e, f"{e.__module__}.{e.__qualname__}") for e in entries)
    return {name: value for value, name in named}


class _Instructions(Dict[int, Callable[[Any], None]]):
    def __missing__(self, code: int) -> NoReturn:
        raise pickle.UnpicklingError(f"invalid load key, {chr(code)!r}.")


class _PlainUnpickler(pickle._Unpickler):  # the one written in Python: only there can setting state be checked
    dispatch: ClassVar[Dict[int, Callable[[Any], None]]] = _Instructions(pickle._Unpickler.dispatch)
    stack: Any
    memo: Any

    def find_class(self, module: str, name: str) -> Any:
        return find_global(module, name)

    def _set_state(self, instance: Any, state: Any) -> Any:
        return set_state(instance, state)

    def _load_class(self, key: Any) -> Any:
        raise UnsafePickleError("the source of a module")

    def _build(self) -> None:
        state = self.stack.pop()
        blank = self.stack[-1]
        built = self.stack[-1] = self._set_state(blank, state)
        if built is not blank:
            for index in range(len(self.memo), -1, -1):  # it was remembered a moment ago
                if self.memo.get(index) is blank:
                    self.memo[index] = built
                    break

    def _persistent(self) -> None:
        key = self.stack.pop()
        is_class = isinstance(key, tuple) and key[0] not in ("storage", b"storage")
        self.stack.append(self._load_class(key) if is_class else self.persistent_load(key))

    def _refuse(self) -> None:
        raise UnsafePickleError("a registered extension, or a constructor with keywords")

    dispatch[pickle.BUILD[0]] = _build
    dispatch[pickle.BINPERSID[0]] = _persistent
    dispatch.update(dict.fromkeys(pickle.EXT1 + pickle.EXT2 + pickle.EXT4 + pickle.NEWOBJ_EX, _refuse))


class Unpickler(_PlainUnpickler):
    """Reads objects too. Finished ones must reach nothing that a file controls, so this is only for a file's result."""

    def load(self) -> Any:
        self._filled: List[Any] = []
        self._has_blanks = False
        loaded = super().load()
        if self._has_blanks:
            objects.finish(loaded, self._filled, _allowed_by_the_user().values())
        return loaded

    def find_class(self, module: str, name: str) -> Any:
        try:
            return find_global(module, name)
        except UnsafePickleError:
            blank = classes.find_blank(module, name)
            if blank is None:
                raise
        self._has_blanks = True
        return blank

    def _set_state(self, instance: Any, state: Any) -> Any:
        if type(instance) not in classes.STANDS_FOR:
            return set_state(instance, state)
        if not (isinstance(state, dict) and hasattr(instance, "__dict__")):
            raise UnsafePickleError(classes.path_of(classes.STANDS_FOR[type(instance)]))
        vars(instance).update(state)
        self._filled.append(instance)
        return instance

    def _load_class(self, key: Any) -> Any:
        """Up to torch 1.5, a module's class was saved with its source: `["module",] class, file, source`."""
        cls = key[-3] if len(key) in (3, 4) else None
        if not isinstance(cls, type) or not all(isinstance(text, (str, bytes, type(None))) for text in key[-2:]):
            raise UnsafePickleError("the source of a module")
        real = classes.STANDS_FOR.get(cls)
        if isinstance(real, type) and not classes.is_librarys(real) and not getattr(real, "dump_patches", True):
            self.persistent_load((*key[:-3], real, *key[-2:]))  # torch warns if the project's class has changed
        return cls


def load(file: IO[bytes], **options: Any) -> Any:
    """Plain data alone. torch reads the parts around a checkpoint's contents with this."""
    return _PlainUnpickler(file, **options).load()


def load_plain(original: Callable[..., Any], f: Any, *args: Any, **kwargs: Any) -> Any:
    """Load through the allow-list, whatever the installed torch does by default."""
    _refuse_links(f)
    return load_with(sys.modules[__name__], original, f, *args, **kwargs)


def load_with(module: Any, original: Callable[..., Any], f: Any, *args: Any, **kwargs: Any) -> Any:
    """`torch.load` with the unpickler of `module`, for a call whose own `pickle_module` is absent or None."""
    args = args[:1]
    kwargs.pop("pickle_module", None)
    if versions.at_least("torch", "2.0"):
        kwargs["weights_only"] = False
    elif versions.at_least("torch", "1.13"):
        return _load_on_1_13(module, f, *args, **kwargs)
    return original(f, *args, pickle_module=module, **kwargs)


def _load_on_1_13(pickle_module: Any, f: Any, map_location: Any = None, **options: Any) -> Any:
    """torch 1.13's `load` takes `pickle_module`, and then uses Python's own."""
    from torch import serialization

    options.pop("weights_only", None)
    options.setdefault("encoding", "utf-8")
    with opened(f) as stream:
        if not serialization._is_zipfile(stream):
            return serialization._legacy_load(stream, map_location, pickle_module, **options)
        with serialization._open_zipfile_reader(stream) as archive:
            return serialization._load(archive, map_location, pickle_module, **options)


def _refuse_links(f: Any) -> None:
    """The oldest checkpoints are tar archives, which torch unpacks on disk."""
    rewind = bookmark(f)
    with opened(f) as stream, contextlib.suppress(tarfile.TarError), tarfile.open(fileobj=stream, mode="r:") as archive:
        if not all(member.isfile() for member in archive):
            raise UnsafePickleError("a link or a device in a tar archive")
    rewind()
