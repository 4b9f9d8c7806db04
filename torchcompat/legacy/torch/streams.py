"""The helper with which mmcv and its copies send a batch to the GPU."""

from typing import Any

import torch

from torchcompat import effects
from torchcompat._typing import Function


def get_stream(original: Function, device: Any) -> Any:
    if not isinstance(device, int):
        return original(device)
    effects.note("scatter-stream")
    return None if device == -1 else original(torch.device("cuda", device))
