"""The former paths of modules whose classes and stand-ins a stored pickle can name."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Optional

_PACKAGE = "torchcompat.legacy."
_MOVED = {
    "arrays": "legacy.numpy.functions",
    "batches": "tensors.batches",
    "conversions": "tensors.conversions",
    "cpu": "legacy.torch.cuda",
    "fourier": "legacy.torch.fft",
    "helpers": "legacy.torch.removed",
    "imp": "legacy.python.imp",
    "lapack": "legacy.torch.lapack",
    "linalg": "legacy.torch.linalg",
    "refusals": "legacy._safe_pickle.errors",
    "scikit_image": "legacy.skimage.metrics",
    "scipy_images": "legacy.scipy.misc",
    "six": "legacy.torch.six",
    "stdlib": "legacy.python.stdlib",
}


class _Finder:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        is_moved = name.startswith(_PACKAGE) and name[len(_PACKAGE) :] in _MOVED
        return ModuleSpec(name, self) if is_moved else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module("torchcompat." + _MOVED[module.__name__[len(_PACKAGE) :]])


sys.meta_path.append(_Finder())
