import pickle

import pytest
import torch

from torchcompat.dataloader import DataLoader
from torchcompat.legacy.loader import batch_buffer
from torchcompat.legacy.loader.queues import Pickled


@pytest.fixture
def through():
    return batch_buffer.open_spool()


def send(value, through):
    return pickle.dumps(Pickled(value, through))


def described(tensor):
    return tensor.dtype, tensor.shape, tensor.stride(), tensor.requires_grad, tensor.tolist()


def test_every_kind_of_tensor_arrives_as_it_left(through):
    grid = torch.arange(24).view(2, 3, 4)
    tensors = [grid.to(dtype) for dtype in (torch.uint8, torch.int16, torch.float16, torch.float32, torch.float64)]
    tensors += [grid > 5, grid[1], grid[1, 2, 3], grid.transpose(0, 2), torch.ones(0), torch.ones(2).requires_grad_()]
    arrived = pickle.loads(send({"tensors": tensors}, through))["tensors"]
    assert list(map(described, arrived)) == list(map(described, tensors))


def test_a_tensor_that_was_shared_stays_shared(through):
    counter = torch.zeros(1).share_memory_()
    pickle.loads(send(counter, through)).add_(1)
    assert counter.item() == 1


def test_no_batch_is_overwritten_however_many_wait(through):
    for _ in range(2):
        waiting = [send(torch.tensor([number]), through) for number in range(70)]
        arrived = [pickle.loads(message) for message in waiting]
        assert [tensor.item() for tensor in arrived] == list(range(70))
        assert [tensor.is_shared() for tensor in arrived] == [False] * 64 + [True] * 6


def test_a_discarded_batch_is_an_error_and_not_zeros(through):
    message = send(torch.ones(3), through)
    through.discard()
    with pytest.raises(OSError, match="only a part"):
        pickle.loads(message)


def test_large_batch_is_collated_into_shared_memory():
    half = batch_buffer.LARGEST_TENSOR // 2 + 1
    samples = [torch.ones(1, dtype=torch.uint8).expand(half)] * 3
    large, small = DataLoader(samples, batch_size=2, num_workers=1)
    assert (large.is_shared(), large.shape, large[1, -1].item()) == (True, (2, half), 1)
    assert (small.is_shared(), small.shape, small[0, -1].item()) == (False, (1, half), 1)
