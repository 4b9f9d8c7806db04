"""Signal handling for workers. Every torch has all of it, though under changing names."""

from torchcompat.legacy.loader.installed import HAS_UTILS, part

__all__ = [
    "_SIGCHLD_handler_set",
    "_error_if_any_worker_fails",
    "_remove_worker_pids",
    "_set_SIGCHLD_handler",
    "_set_worker_pids",
    "_set_worker_signal_handlers",
    "_update_worker_pids",
]

_SIGCHLD_handler_set = part("signal_handling", "_SIGCHLD_handler_set")
_error_if_any_worker_fails = part("signal_handling", "_error_if_any_worker_fails")
_remove_worker_pids = part("signal_handling", "_remove_worker_pids")
_set_SIGCHLD_handler = part("signal_handling", "_set_SIGCHLD_handler")
_set_worker_pids = part("signal_handling", "_set_worker_pids" if HAS_UTILS else "_update_worker_pids")
_set_worker_signal_handlers = part("signal_handling", "_set_worker_signal_handlers")
_update_worker_pids = _set_worker_pids
