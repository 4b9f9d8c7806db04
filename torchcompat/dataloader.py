"""The data loader's internals from torch 0.3 to 1.1, on every torch. An old loader changes only its import lines."""

import sys

from torchcompat import _public
from torchcompat.legacy.loader import utils as _utils
from torchcompat.legacy.loader.collate import _use_shared_memory, default_collate, numpy_type_map
from torchcompat.legacy.loader.failures import ExceptionWrapper
from torchcompat.legacy.loader.iterator import _DataLoaderIter
from torchcompat.legacy.loader.loaders import DataLoader, MSDataLoader
from torchcompat.legacy.loader.pin_memory import _pin_memory_loop, _worker_manager_loop, pin_memory_batch
from torchcompat.legacy.loader.signal_handling import (
    _error_if_any_worker_fails,
    _remove_worker_pids,
    _set_SIGCHLD_handler,
    _set_worker_pids,
    _set_worker_signal_handlers,
    _SIGCHLD_handler_set,
    _update_worker_pids,
)
from torchcompat.legacy.loader.worker import (
    MANAGER_STATUS_CHECK_INTERVAL,
    MP_STATUS_CHECK_INTERVAL,
    ManagerWatchdog,
    _worker_loop,
)

__all__ = [
    "MANAGER_STATUS_CHECK_INTERVAL",
    "MP_STATUS_CHECK_INTERVAL",
    "DataLoader",
    "DataLoaderIter",
    "ExceptionWrapper",
    "MSDataLoader",
    "ManagerWatchdog",
    "_DataLoaderIter",
    "_SIGCHLD_handler_set",
    "_error_if_any_worker_fails",
    "_pin_memory_loop",
    "_remove_worker_pids",
    "_set_SIGCHLD_handler",
    "_set_worker_pids",
    "_set_worker_signal_handlers",
    "_update_worker_pids",
    "_use_shared_memory",
    "_utils",
    "_worker_loop",
    "_worker_manager_loop",
    "default_collate",
    "numpy_type_map",
    "pin_memory_batch",
]

DataLoaderIter = _DataLoaderIter

# As `os.path` does, so that `from torchcompat.dataloader._utils.worker import ManagerWatchdog` works.
sys.modules[f"{__name__}._utils"] = _utils
sys.modules[f"{__name__}._utils.collate"] = _utils.collate
sys.modules[f"{__name__}._utils.pin_memory"] = _utils.pin_memory
sys.modules[f"{__name__}._utils.signal_handling"] = _utils.signal_handling
sys.modules[f"{__name__}._utils.worker"] = _utils.worker

_public.claim(globals())
