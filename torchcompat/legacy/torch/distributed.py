"""The port at which workers meet, and the argument that `torch.distributed.launch` gives to each."""

import os
import sys
from typing import Any, Callable, Optional, Sequence

from torchcompat import effects

_PORTS = 2**16


def parse_known_args(
    original: Callable[..., Any], self: Any, args: Optional[Sequence[str]] = None, namespace: Any = None
) -> Any:
    options = self._option_string_actions
    if "--local_rank" in options and "--local-rank" not in options:
        given = list(sys.argv[1:] if args is None else args)
        args = ["--local_rank" + arg[len("--local-rank") :] if _is_rank(arg) else arg for arg in given]
        if args != given:
            effects.note("local-rank")
    return original(self, args, namespace)


def _is_rank(arg: object) -> bool:
    return isinstance(arg, str) and arg.startswith("--local-rank=")


def parse_launcher_args(original: Callable[..., Any], self: Any, *args: Any, **kwargs: Any) -> Any:
    options, rest = original(self, *args, **kwargs)
    port = getattr(options, "master_port", None) if "--rdzv_backend" in self._option_string_actions else None
    if isinstance(port, int) and port >= _PORTS:
        effects.note("master-port")
        options.master_port = port % _PORTS
    return options, rest


def init_process_group(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    port = os.environ.get("MASTER_PORT", "")
    if not (port.strip().isdecimal() and int(port) >= _PORTS):
        return original(*args, **kwargs)
    effects.note("master-port")
    os.environ["MASTER_PORT"] = str(int(port) % _PORTS)
    try:
        return original(*args, **kwargs)
    finally:
        os.environ["MASTER_PORT"] = port
