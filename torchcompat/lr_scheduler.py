"""torch 1.0's learning-rate schedulers on every torch: use this module in place of `torch.optim.lr_scheduler`."""

from torchcompat import _public
from torchcompat.legacy.epochs import epoch_axis, last_epoch
from torchcompat.legacy.plateau import ReduceLROnPlateau
from torchcompat.legacy.schedulers import CosineAnnealingLR, ExponentialLR, LambdaLR, MultiStepLR, StepLR, _LRScheduler

__all__ = [
    "CosineAnnealingLR",
    "ExponentialLR",
    "LambdaLR",
    "MultiStepLR",
    "ReduceLROnPlateau",
    "StepLR",
    "_LRScheduler",
    "epoch_axis",
    "last_epoch",
]

_public.claim(globals())
