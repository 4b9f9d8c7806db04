"""fork as the default start method on Linux, as it was before Python 3.14."""

import os
import sys
from typing import Any

from torchcompat import effects


def default_to_fork(context: Any) -> None:
    """Change only the default of `multiprocessing.context`, so that `set_start_method` can still choose."""
    if sys.platform != "linux":
        return
    chooser = context._default_context
    fork = chooser._default_context = context.ForkContext()

    def note_if_chosen() -> None:
        if chooser._actual_context is fork:
            effects.note("fork-default")

    os.register_at_fork(before=note_if_chosen)
