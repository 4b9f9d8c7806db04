import types

import numpy
import pytest
import torch

from torchcompat.trace import summaries, updates
from torchcompat.versions import at_least


def fingerprint(value):
    return [{**part, "name": ""} for part in summaries.fetch(summaries.fingerprint(value))]


def sketch(tensor):
    return summaries.fetch(summaries.sketch(tensor, ""))


def test_projections_estimate_the_distance_and_notice_order():
    rows = torch.from_numpy(numpy.random.RandomState(0).rand(4, 1 << 16))
    plain = sketch(rows)

    def distance(other):
        return max(abs(x - y) for x, y in zip(plain["projections"], sketch(other)["projections"])) / plain["norm"]

    assert plain["norm"] == pytest.approx(rows.norm().item())
    assert distance(rows.float()) < 1e-6
    assert distance(rows[[1, 0, 2, 3]]) > 0.05


def test_containers_and_types_do_not_matter():
    tensor = torch.tensor([1, 0])
    expected = fingerprint([tensor])
    for batch in (tensor.byte(), tensor > 0, tensor.numpy(), (tensor,), {"x": tensor}, types.SimpleNamespace(x=tensor)):
        assert fingerprint(batch) == expected


def test_names_count_without_their_folders():
    assert fingerprint(["/here/a.png", "b"]) == fingerprint(("C:\\there\\a.png", "b")) != fingerprint(["b", "a.png"])


def test_gaps_and_oddities():
    summary = sketch(torch.tensor([3, float("nan"), float("inf"), 4]))
    assert (summary["norm"], summary["not_finite"]) == (5, 2)
    loop = []
    loop.append(loop)
    assert fingerprint([None, object(), loop, torch.zeros(0)]) == [sketch(torch.zeros(0))]


def test_fields_are_named_as_code_would_reach_them():
    batch = [torch.ones(1), {"mask": torch.ones(1), "sample": types.SimpleNamespace(image=torch.ones(1))}]
    names = [part["name"] for part in summaries.fetch(summaries.fingerprint(batch))]
    assert names == ["[0]", "[1]['mask']", "[1]['sample'].image"]


@pytest.mark.skipif(not at_least("torch", "2.16"), reason="torch 2.6 cannot yet fake a copy to MPS")
def test_on_apples_gpu_no_value_is_read_and_no_double_is_made():
    from torch._subclasses import FakeTensorMode

    try:
        with FakeTensorMode():  # reading a value raises
            weight = torch.empty(3, device="mps")
            readings = [
                summaries.sketch(weight, ""),
                summaries.total([weight]),
                *updates.UpdateMeter([weight]).norms(),
            ]
    finally:
        summaries._directions.cache_clear()
    assert {(each.device.type, each.dtype) for reading in readings for each in reading.tensors} == {
        ("mps", torch.float32)
    }


@pytest.mark.parametrize("length", [4, 90_000])
def test_norms_of_small_and_large_tensors(length):
    tensors = [torch.ones(length), None, torch.zeros(0), torch.tensor(-3.0)]
    assert summaries.fetch(summaries.norms(tensors)) == [length**0.5, 0, 0, 3]
