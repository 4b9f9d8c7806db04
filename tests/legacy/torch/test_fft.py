import warnings

import pytest
import torch

from torchcompat import effects, versions
from torchcompat.legacy.torch import fft


@pytest.mark.skipif(not versions.at_least("torch", "1.8"), reason="this torch has the functions itself")
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fft.fft(torch.ones(4, 3), 1), "last dimension of 2"),
        (lambda: fft.rfft(torch.ones(4), 2), "signal_ndim"),
        (lambda: fft.rfft(torch.ones(2, 2, 2, 2), 4), "signal_ndim"),
        (lambda: fft.irfft(torch.ones(3, 2), 1, signal_sizes=(8,)), "do not fit"),
        (lambda: fft.irfft(torch.ones(3, 2), 1, onesided=False, signal_sizes=(4,)), "do not fit"),
    ],
)
def test_what_old_torch_refused_is_refused(call, message):
    with pytest.raises(RuntimeError, match=message):
        call()


@pytest.mark.skipif(not versions.at_least("torch", "1.8"), reason="this torch has its own irfft")
@pytest.mark.parametrize("sizes", [(4, 6), (5, 7), (3, 4, 6)])
def test_irfft_warns_only_of_a_spectrum_that_no_real_signal_has(sizes):
    spectrum = fft.rfft(torch.rand(2, *sizes), len(sizes))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        fft.irfft(spectrum, len(sizes), signal_sizes=sizes)
    with pytest.warns(effects.InexactWarning, match="no real signal"):
        fft.irfft(spectrum + torch.rand_like(spectrum), len(sizes), signal_sizes=sizes)
