import pytest
import torch

from torchcompat import versions
from torchcompat.legacy.torch import lapack


@pytest.mark.skipif(not versions.at_least("torch", "1.8"), reason="this torch has the functions itself")
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lapack.gesv(torch.ones(2), torch.eye(2)), "at least 2 dimensions"),
        (lambda: lapack.pstrf(torch.ones(2, 2)), "rank deficient"),
        (lambda: lapack.gels(torch.ones(3, 1), torch.eye(3, 2) * torch.eye(1, 2)), "full rank|is zero"),
    ],
)
def test_what_old_torch_refused_is_refused(call, message):
    with pytest.raises(RuntimeError, match=message):
        call()


@pytest.mark.skipif(not versions.at_least("torch", "1.3"), reason="this torch has its own gels")
def test_gels_of_zeros_gives_zeros_as_on_torch_1_0():
    assert lapack.gels(torch.ones(3, 1), torch.zeros(3, 2))[0].tolist() == [[0], [0], [0]]
