"""torchvision's data sets."""

import os
import pickle
from typing import Any

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch import serialization


def load_processed_digits(original: Function, self: Any) -> Any:
    try:
        return original(self)
    except (pickle.UnpicklingError, RuntimeError) as error:
        if "weights_only" not in str(error):
            raise
    effects.note("torchvision-processed-mnist")
    name = self.training_file if self.train else self.test_file
    return serialization.load(torch.load, os.path.join(self.processed_folder, name))
