import torch

from torchcompat.legacy.torch import cuda


def test_cpu_leaves_other_arguments_of_to_alone():
    moved = cuda.move(torch.Tensor.to, torch.ones(1), torch.float64, True)
    assert moved.dtype == torch.float64
