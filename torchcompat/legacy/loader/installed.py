"""Where the installed torch keeps the parts of its loader."""

import sys
from typing import Any

import torch.utils.data

from torchcompat.versions import at_least

# By release, not by hasattr: under `run`, torch 1.0 has `_utils` too, and it leads back here.
HAS_UTILS = at_least("torch", "1.1")


def part(module: str, name: str) -> Any:
    """`name` from `module` of torch's `_utils`, or from the single file that torch 1.0 has in its place."""
    return getattr(sys.modules[f"torch.utils.data._utils.{module}"] if HAS_UTILS else torch.utils.data.dataloader, name)
