"""Under `--cpu`: which tensors would have been on the GPU.

A tensor that the project moved or made is known by its storage, which its views share. The result of a computation is
not followed. It counts as the GPU's once the project has used one, except while a loader reads its dataset.
"""

from typing import Any, Dict, Optional, Tuple

import torch
from torch.multiprocessing.reductions import StorageWeakRef

from torchcompat import context, frames, versions
from torchcompat.legacy.torch._inspect import is_opaque

_LOADERS = ("torch.utils.data.", "torchcompat.legacy.loader.")


class _Placement:
    def __init__(self) -> None:
        self.has_used_gpu = False
        self.is_gpu_the_default = False
        # By a storage's address, which the weak reference keeps from being used again.
        self._known: Dict[int, Tuple[Any, Optional[bool]]] = {}
        self._limit = 128

    def record(self, tensor: Any, is_on_gpu: Optional[bool]) -> Any:
        """None is for a device that the project took from another tensor."""
        self.has_used_gpu |= bool(is_on_gpu)
        storage = _storage(tensor)
        if storage is not None:
            self._known[storage._cdata] = StorageWeakRef(storage), is_on_gpu
        if len(self._known) > self._limit:
            self._known = {key: entry for key, entry in self._known.copy().items() if not entry[0].expired()}
            self._limit = 2 * len(self._known) + 128
        return tensor

    def known(self, tensor: Any) -> Optional[bool]:
        """Whether it is on the GPU, or None if that is not known."""
        storage = _storage(tensor)
        return None if storage is None else self._known.get(storage._cdata, (None, None))[1]

    def is_on_gpu(self, tensor: Any) -> bool:
        if not self.has_used_gpu:
            return False
        known = self.known(tensor)
        return not _is_in_a_loader() if known is None else known


def _storage(tensor: Any) -> Any:
    if is_opaque(tensor) or tensor.layout is not torch.strided:
        return None
    return tensor.untyped_storage() if hasattr(tensor, "untyped_storage") else tensor.storage()


def _is_in_a_loader() -> bool:
    return any(str(frame.f_globals.get("__name__")).startswith(_LOADERS) for frame in frames.outward())


def is_written_before(release: str) -> bool:
    """`--cpu` also runs on old torch, where no record of a later change is on."""
    return versions.release(context.written_for() or torch.__version__) < versions.release(release)


placement = _Placement()
