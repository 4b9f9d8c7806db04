"""Each way of finding ties gives the last of the equal values. matrix/cases shows that old torch picked that one."""

import pytest
import torch

from torchcompat.legacy.torch.tensor import ties


def last_extremes(rows, extreme):
    return [len(row) - 1 - row[::-1].index(extreme(row)) for row in rows]


# Python compares the smallest, floats rank the next, and integers the largest.
@pytest.mark.parametrize("width", [5, 300, 1100])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.int64, torch.uint8])
@pytest.mark.parametrize(("name", "extreme"), [("max", max), ("min", min)])
def test_the_last_of_equal_values_is_picked(width, dtype, name, extreme):
    distinct = torch.randperm(3 * width, generator=torch.Generator().manual_seed(0)).view(3, width)
    for values in (distinct.to(dtype), (distinct % 3).to(dtype)):
        before = values.clone()
        found = ties.pick_as_then(getattr(torch, name), values, 1)
        assert found[1].tolist() == last_extremes(values.tolist(), extreme)
        assert found[0].tolist() == list(map(extreme, values.tolist()))
        assert torch.equal(values, before)


@pytest.mark.parametrize("width", [4, 300])
def test_a_nan_hides_no_tie_in_another_row_and_zeros_tie_whatever_their_sign(width):
    values = -torch.arange(1.0, 2 * width + 1).view(2, width)
    values[0, 1], values[1, 0], values[1, 2] = float("nan"), 0.0, -0.0
    assert ties.pick_as_then(torch.max, values, 1)[1].tolist() == [1, 2]
