import types

import numpy
import pytest
import torch

from torchcompat.trace.summaries import fingerprint, sketch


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
