import pytest
import torch

from torchcompat.legacy.torch.tensor import mask_shapes


def test_mask_is_not_refitted_where_it_is_transposed_or_means_something_today():
    with pytest.raises((IndexError, RuntimeError), match="shape of the mask"):
        mask_shapes.Regrouping(lambda tensor: tensor, torch.ones(2, 3))[torch.ones(3, 2) > 0] = 0
    row, column = torch.arange(3.0).view(1, 3), torch.tensor([[1], [0], [0]]) > 0
    assert mask_shapes.with_fitted_mask(torch.masked_select, row, column).tolist() == [0, 1, 2]
