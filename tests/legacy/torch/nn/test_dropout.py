import pytest
import torch

from torchcompat.legacy.torch.nn import dropout
from torchcompat.versions import at_least

# For each probability, the largest number of MKL's generator that gives a 1. Found by bisection with the
# `viRngBernoulli` in torch 1.1's library, which any processor can call.
LAST_KEPT = {0.01: 21474834, 0.1: 214748359, 0.5: 1073741791, 0.7: 1503238463, 0.9: 1932735167, 0.999: 2145336127}


@pytest.mark.skipif(not at_least("torch", "2.7"), reason="it calls MKL itself")
@pytest.mark.parametrize("p", LAST_KEPT)
def test_a_mask_turns_where_that_of_mkl_does(p, monkeypatch):
    def first_of_mask(seed):
        monkeypatch.setattr(dropout, "draw_32_bits", lambda *_: seed)
        return bool(dropout._mask_by_mkl(1, p, torch.default_generator))

    assert (first_of_mask(LAST_KEPT[p]), first_of_mask(LAST_KEPT[p] + 1)) == (True, False)
