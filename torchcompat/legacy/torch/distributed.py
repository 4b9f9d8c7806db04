"""The argument that `torch.distributed.launch` gives to each worker."""

import sys
from typing import Any, Callable, Optional, Sequence

from torchcompat import effects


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
