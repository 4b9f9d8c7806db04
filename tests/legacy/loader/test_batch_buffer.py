import pickle
import sys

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


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("view", [lambda x: x[1], lambda x: x.t(), lambda x: x.view(-1)[1:3], lambda x: x.detach()])
def test_views_of_one_tensor_still_see_each_others_edits(through, view, order):
    whole = torch.zeros(2, 2)
    arrived = pickle.loads(send([torch.ones(1), *[whole, view(whole)][::order]], through))
    whole, part = arrived[1:][::order]
    whole += 10
    assert set(part.reshape(-1).tolist()) == {10}
    assert arrived[0].is_shared() == (sys.platform != "linux")  # only Linux has a spool


def test_rows_that_do_not_overlap_travel_as_copies(through):
    table = torch.arange(6).view(3, 2)
    same = table[2]
    arrived = pickle.loads(send([table[0], table[1], same, same], through))
    assert [row.tolist() for row in arrived] == [[0, 1], [2, 3], [4, 5], [4, 5]]
    assert arrived[2] is arrived[3]
    assert not any(tensor.is_shared() for tensor in (table, *arrived))
