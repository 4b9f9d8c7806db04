import numpy as np
import pytest
import torch

from torchcompat.dataloader import DataLoader


@pytest.mark.skipif(not hasattr(torch, "set_default_device"), reason="a default device came with torch 2.0")
def test_batches_are_on_the_cpu_whatever_the_default_device():
    sample = [torch.ones(1), 1, True, 0.5, np.float32(1), np.float64(1), np.int64(1), np.bool_(True), np.ones(1)]
    with torch.device("meta"):
        (batch,) = DataLoader([sample] * 2, batch_size=2, shuffle=True)
    assert [field.device.type for field in batch] == ["cpu"] * len(sample)
    assert [field.dtype for field in batch[1:4]] == [torch.int64, torch.int64, torch.float64]
