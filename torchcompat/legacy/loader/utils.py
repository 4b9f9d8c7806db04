"""`torch.utils.data._utils` as torch 1.1 laid it out."""

import sys

from torchcompat.legacy.loader import collate, pin_memory, signal_handling, worker
from torchcompat.legacy.loader.failures import ExceptionWrapper
from torchcompat.legacy.loader.worker import MP_STATUS_CHECK_INTERVAL

__all__ = [
    "IS_WINDOWS",
    "MP_STATUS_CHECK_INTERVAL",
    "ExceptionWrapper",
    "collate",
    "pin_memory",
    "python_exit_status",
    "signal_handling",
    "worker",
]

IS_WINDOWS = sys.platform == "win32"
# Old iterators skip their shutdown once this is true. Ours run it while the interpreter is still whole.
python_exit_status = False
