import pytest
import torch

from torchcompat import versions
from torchcompat.legacy.torch import saved_modules


@pytest.mark.skipif(not versions.at_least("torch", "1.7"), reason="needs the convolution's later attributes")
@pytest.mark.parametrize(
    ("mode", "is_old", "width"), [("circular", True, 5), ("reflect", True, 7), ("circular", False, 7)]
)
def test_a_convolution_pads_as_the_release_that_saved_it(mode, is_old, width):
    state = dict(vars(torch.nn.Conv1d(1, 1, 3, padding=2, padding_mode=mode)))
    if is_old:
        del state["_reversed_padding_repeated_twice"]
    layer = torch.nn.Conv1d.__new__(torch.nn.Conv1d)
    saved_modules.restore(torch.nn.Module.__setstate__, layer, state)
    assert layer(torch.ones(1, 1, 5)).shape[-1] == width
    assert layer.padding_mode == mode.replace("reflect", "zeros")
