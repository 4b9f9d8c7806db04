"""Letting the old stack read what today's libraries have written: checkpoints, pickles and MNIST's folder."""

import functools
import importlib
import io
import os
import pickle
import struct
import sys
import zipfile
from importlib.machinery import ModuleSpec
from typing import Any, Callable, Dict, Optional

from torchcompat._typing import WhenImported
from torchcompat.trace.probe import Note, Probe
from torchcompat.trace.probing.patching import wrap

# The starts of module names in newer pickles, with what they were.
_RENAMED = {"numpy._core": "numpy.core", "scipy.sparse._": "scipy.sparse."}
_PROTOCOL_5 = "unsupported pickle protocol: 5"
_BYTEARRAY8 = 0x96
_PythonUnpickler: Any = pickle._Unpickler


def install(probe: Probe, when_imported: WhenImported) -> None:
    sys.meta_path.append(_FormerNames())
    if not hasattr(importlib.import_module("pathlib"), "__path__"):
        sys.modules["pathlib._local"] = sys.modules["pathlib"]
    if pickle.HIGHEST_PROTOCOL < 5:
        wrap(pickle, "load", _load_pickle)
        wrap(pickle, "loads", lambda _, data, **options: pickle.load(io.BytesIO(data), **options))
    when_imported("torch", _teach_torch)
    when_imported("torchvision.datasets.mnist", functools.partial(_teach_mnist, probe))


class _FormerNames:
    """The last finder, so it is asked only for a module that the old release lacks."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        for new, old in _RENAMED.items():
            if name.startswith(new):
                former = importlib.import_module(old + name[len(new) :])
                return ModuleSpec(name, self, loader_state=former, is_package=name == new)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        former = vars(module.__spec__.loader_state)
        vars(module).update({name: value for name, value in former.items() if not name.startswith("__")})


class _Unpickler(_PythonUnpickler):  # type: ignore[misc]
    """Protocol 5 adds one opcode, unless its buffers are stored apart."""

    def _load_protocol(self) -> None:
        self.proto = self.read(1)[0]

    def _load_bytearray(self) -> None:
        (length,) = struct.unpack("<Q", self.read(8))
        self.append(bytearray(self.read(length)))

    dispatch = {**_PythonUnpickler.dispatch, pickle.PROTO[0]: _load_protocol, _BYTEARRAY8: _load_bytearray}  # noqa: RUF012


def _load_pickle(original: Callable[..., Any], file: Any, **options: Any) -> Any:
    start = file.tell() if getattr(file, "seekable", bool)() else None
    try:
        return original(file, **options)
    except ValueError as error:
        if str(error) != _PROTOCOL_5 or start is None:
            raise
    file.seek(start)
    return _Unpickler(file, **options).load()


def _teach_torch(torch: Any) -> None:
    if not hasattr(torch.serialization, "_open_zipfile_writer_file") or torch.__version__.startswith(("1.4", "1.5")):
        wrap(torch, "load", functools.partial(_load_checkpoint, torch))
    if not hasattr(torch._utils, "_rebuild_parameter_with_state"):
        torch._utils._rebuild_parameter_with_state = lambda *parts: torch._utils._rebuild_parameter(*parts[:3])
    wrap(torch.optim.Optimizer, "load_state_dict", _load_optimizer)


def _load_checkpoint(torch: Any, original: Callable[..., Any], f: Any, *args: Any, **kwargs: Any) -> Any:
    """torch saves a ZIP archive since 1.6: a pickle, and a member with the bytes of each storage."""
    is_path = isinstance(f, (str, os.PathLike))
    start = 0 if is_path else f.tell()
    if is_path:
        with open(f, "rb") as file:
            head = file.read(4)
    else:
        head = f.read(4)
        f.seek(start)
    if head != b"PK\3\4":
        return original(f, *args, **kwargs)
    with zipfile.ZipFile(f) as archive:
        top = archive.namelist()[0].partition("/")[0]
        storages: Dict[str, Any] = {}

        def load_storage(identity: Any) -> Any:
            _, kind, key, _, count = identity
            if key not in storages:
                data = archive.read(f"{top}/data/{key}")
                storages[key] = kind.from_buffer(data, "little") if count else kind()
            return storages[key]

        class Unpickler(_Unpickler):
            persistent_load = staticmethod(load_storage)

            def find_class(self, module: str, name: str) -> Any:
                is_absent_bool = (module, name) == ("torch", "BoolStorage") and not hasattr(torch, name)
                return super().find_class(module, "ByteStorage" if is_absent_bool else name)

        return Unpickler(io.BytesIO(archive.read(f"{top}/data.pkl"))).load()


def _load_optimizer(original: Callable[..., Any], optimizer: Any, state_dict: Any) -> Any:
    """The count of steps is a tensor since torch 1.12."""
    result = original(optimizer, state_dict)
    if "capturable" not in optimizer.defaults and "foreach" not in optimizer.defaults:
        for state in optimizer.state.values():
            if isinstance(state, dict) and hasattr(state.get("step"), "item"):
                state["step"] = int(state["step"].item())
    return result


def _teach_mnist(probe: Probe, mnist: Any) -> None:
    """torchvision reads ROOT/MNIST/raw since 0.10. Before, it wanted tensors in a folder named `processed`."""

    def check_exists(original: Callable[[Any], bool], dataset: Any) -> bool:
        raw = os.path.join(dataset.root, type(dataset).__name__, "raw")
        processed = dataset.processed_folder
        processed = processed if os.sep in processed else os.path.join(dataset.root, processed)
        probe.note(Note.NO_RESULT, os.path.realpath(processed))
        if not original(dataset) and os.path.isdir(raw):
            split = getattr(dataset, "split", "")
            names = (f"emnist-{split}-train", f"emnist-{split}-test") if split else ("train", "t10k")
            for name, file in zip(names, (dataset.training_file, dataset.test_file)):
                images, labels = (f"{raw}/{name}-{part}-ubyte" for part in ("images-idx3", "labels-idx1"))
                if os.path.exists(images) and os.path.exists(labels):
                    os.makedirs(processed, exist_ok=True)
                    tensors = _read_idx(images), _read_idx(labels).long()
                    sys.modules["torch"].save(tensors, os.path.join(processed, file))
        return original(dataset)

    if not hasattr(mnist.MNIST, "_check_legacy_exist"):
        wrap(mnist.MNIST, "_check_exists", check_exists)


def _read_idx(path: str) -> Any:
    with open(path, "rb") as file:
        dimensions = file.read(4)[3]
        shape = struct.unpack(f">{dimensions}I", file.read(4 * dimensions))
        torch = sys.modules["torch"]
        return torch.ByteTensor(torch.ByteStorage.from_buffer(file.read())).view(*shape)
