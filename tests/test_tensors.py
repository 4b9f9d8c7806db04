"""Each error is provoked on the installed release, and then cured."""

import operator
import re
from collections import OrderedDict, defaultdict, namedtuple

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from torchcompat.catalog import BREAKS
from torchcompat.legacy.torch.nn.losses import forward_with_long_target, with_long_target
from torchcompat.legacy.torch.tensor.promotion import update_array
from torchcompat.tensors import class_indices, concat_batches, safe_bool, split_batch, to_numpy
from torchcompat.versions import at_least

Heads = namedtuple("Heads", "scores levels")


def wording_of(break_id):
    return "|".join(BREAKS[break_id].errors)


def rows(count, start=0):
    return torch.arange(start, start + 2.0 * count).view(count, 2)


def gradient_after_editing(cut):
    weight = torch.ones(4, 2, requires_grad=True)
    first, second = cut(weight * rows(4))
    kept = second**2  # autograd saves `second`, before its neighbour is edited
    first *= 3
    (first.sum() + kept.sum()).backward()
    return weight.grad.tolist()


def test_parts_can_be_edited_in_place():
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        gradient_after_editing(lambda outputs: (outputs[:2], outputs[2:]))
    if at_least("torch", "1.9"):
        with pytest.raises(RuntimeError, match=wording_of("split-inplace")):
            gradient_after_editing(lambda outputs: outputs.chunk(2))
    assert gradient_after_editing(lambda outputs: split_batch(outputs, (2, 2))) == [[0, 3], [6, 9], [32, 50], [72, 98]]


def test_rows_from_iteration_are_refused_by_later_releases_and_parts_are_not():
    weight = torch.ones(2, 2, requires_grad=True)
    outputs = weight * rows(2)
    if at_least("torch", BREAKS["row-edit"].since):
        with pytest.raises(RuntimeError, match="is a view and is being modified inplace"):
            next(iter(outputs)).mul_(3)
    first, second = split_batch(outputs, [1, 1])
    (first.mul_(3).sum() + second.sum() + outputs.sum()).backward()
    assert weight.grad.tolist() == [[0, 4], [4, 6]]


def batch(size, start):
    return OrderedDict(
        image=rows(size, start),
        heads=Heads(rows(size, start + 100), [rows(size, start + 200), (rows(size, start + 300).numpy(), None)]),
        targets=defaultdict(list, boxes=[rows(count) for count in range(size)], scale=2),
        names=tuple(f"{start + index}.png" for index in range(size)),
    )


@pytest.mark.parametrize("sizes", [(2, 3), (2, 2), (1, 0, 2), (3,)])
def test_nested_batches_are_joined_and_come_back_as_they_were(sizes):
    batches = [batch(size, 10 * index) for index, size in enumerate(sizes)]
    named = ["targets.boxes", "names"]
    joined, found = concat_batches(*batches, per_sample=named)
    assert found == sizes
    assert joined["heads"].levels[0].tolist() == [row for each in batches for row in each["heads"].levels[0].tolist()]
    assert joined["names"] == sum((each["names"] for each in batches), ())
    assert repr(split_batch(joined, sizes, per_sample=named)) == repr(tuple(batches))


def test_gradients_reach_each_batch():
    first, second = rows(1).requires_grad_(), rows(2).requires_grad_()
    joined, sizes = concat_batches(first, second)
    one, other = split_batch(joined * 2, sizes)
    (one.sum() + 5 * other.sum()).backward()
    assert (first.grad.tolist(), second.grad.tolist()) == ([[2, 2]], [[10, 10], [10, 10]])


def test_items_of_a_per_sample_list_can_be_edited_too():
    weight = torch.ones(3, 2, requires_grad=True)
    (first,), rest = split_batch(list(weight * 2), (1, 2), per_sample="")
    (first.mul_(3).sum() + sum(rest).sum()).backward()
    assert weight.grad.tolist() == [[6, 6], [2, 2], [2, 2]]


def test_a_position_can_be_named():
    (_, labels), sizes = concat_batches((rows(1), ["a"]), (rows(2), ["b", "c"]), per_sample=1)
    assert (labels, sizes) == (["a", "b", "c"], (1, 2))


@pytest.mark.parametrize(
    ("batches", "per_sample", "message"),
    [
        ([], (), "at least one batch"),
        ([{"scale": 2}] * 2, (), "no tensor"),
        ([{"a": rows(1)}, {"b": rows(1)}], (), "at the top level: the batches have different keys"),
        ([{"a": rows(1)}, {"a": None}], (), "at 'a': the batches hold different things"),
        ([{"a": [rows(1)]}, {"a": [rows(1)] * 2}], (), "at 'a': the batches have [1, 2] items. Name any list"),
        ([{"a": rows(2), "b": [rows(3)]}] * 2, (), "at 'b.0': the batch sizes are (3, 3), but (2, 2) at 'a'"),
        ([{"a": rows(2), "b": [0, 0]}] * 2, (), "at 'b.0': this int has no batch dimension"),
        ([{"a": rows(2), "b": [0]}] * 2, "b", "at 'b': the batch sizes are (1, 1)"),
        ([{"a": rows(1), "b": 2}, {"a": rows(1), "b": 3}], (), "at 'b': values without a batch dimension"),
        ([(rows(1),), (torch.zeros(1, 3),)], (), "at '0': shapes [(1, 2), (1, 3)]"),
        ([torch.tensor(1.0)] * 2, (), "shapes [(), ()]"),
        ([rows(1), rows(1).long()], (), "differ in type"),
        ([{"a": rows(1)}] * 2, "boxes", "do not exist: ['boxes']"),
        ([{"a": {"b": rows(1)}}] * 2, "a", "at 'a': per_sample names it, but it is a dict"),
    ],
)
def test_batches_that_do_not_match_are_refused_with_the_path(batches, per_sample, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        concat_batches(*batches, per_sample=per_sample)


@pytest.mark.parametrize(
    ("outputs", "sizes", "message"),
    [
        ({"levels": [rows(3), rows(4)]}, (1, 2), "at 'levels.1': its shape is (4, 2), but sizes [1, 2] add up to 3"),
        (Heads(rows(3), torch.tensor(0.5)), (1, 2), "at 'levels': its shape is ()"),
        ({"names": ["a", "b"]}, (1, 1), "at 'names.0'"),
        (rows(3), (4, -1), "counts of samples"),
        (0.5, (1, 1), "this float has no batch dimension"),
    ],
)
def test_outputs_that_do_not_fit_are_refused_with_the_path(outputs, sizes, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        split_batch(outputs, sizes)


CURED_LOSSES = {
    "by hand": lambda scores, labels: F.cross_entropy(scores, class_indices(labels)),
    "function": lambda scores, labels: with_long_target(F.cross_entropy, scores, target=labels),
    "module": lambda scores, labels: forward_with_long_target(
        torch.nn.CrossEntropyLoss.forward, torch.nn.CrossEntropyLoss(), scores, labels
    ),
}


@pytest.mark.parametrize("cure", CURED_LOSSES)
@pytest.mark.parametrize("dtype", [torch.int32, torch.int16, torch.int8, torch.uint8], ids=str)
def test_narrow_labels(dtype, cure):
    scores = torch.zeros(1, 2, 1, 2, requires_grad=True)
    labels = torch.tensor([[[0, 1]]], dtype=dtype)
    with pytest.raises(RuntimeError, match=wording_of("class-targets")):
        F.cross_entropy(scores, labels)
    loss = CURED_LOSSES[cure](scores, labels)
    loss.backward()
    assert loss.item() == pytest.approx(np.log(2))
    assert scores.grad.view(-1).tolist() == pytest.approx([-0.25, 0.25, 0.25, -0.25])


@pytest.mark.parametrize(
    "labels",
    [
        [0, 1, 7],
        (0.0, 1.0, 7.0),
        torch.tensor([0.0, 1.0, 7.0], requires_grad=True),
        torch.tensor([0, 1, 7]).half(),
        np.array([7, 1, 0], np.uint16)[::-1],
        np.array([0, 1, 7], np.uint64),
        np.array([0, 1, 7], np.float32),
    ],
)
def test_class_indices_takes_whole_numbers_of_any_type(labels):
    indices = class_indices(labels)
    assert (indices.dtype, indices.tolist()) == (torch.int64, [0, 1, 7])


def test_class_indices_keeps_shape_and_sign():
    assert class_indices(np.int32(-100)).tolist() == class_indices(torch.tensor(-100.0)).tolist() == -100
    assert class_indices(np.array([[True], [False]])).tolist() == [[1], [0]]


@pytest.mark.parametrize("wrong", [0.5, 1 + 1e-9, float("nan"), float("inf"), 1e30])
@pytest.mark.parametrize("form", [list, np.array, torch.DoubleTensor])
def test_class_indices_refuses_the_rest(wrong, form):
    with pytest.raises(ValueError, match=re.escape(f"whole numbers, but 1 are not, such as {wrong}")):
        class_indices(form([1.0, wrong]))


@pytest.mark.parametrize(("update", "expected"), [(operator.iadd, 8), (operator.isub, 4), (operator.imul, 12)])
def test_array_updated_by_a_tensor(update, expected):
    weight = torch.ones(1, requires_grad=True)
    loss, totals = weight * 2, np.array([6.0])
    with pytest.raises(TypeError, match=wording_of("array-plus-tensor")):
        update(totals, loss)
    assert update(totals.copy(), to_numpy(loss)).tolist() == [expected]
    assert update_array(update, totals, loss) is totals
    assert totals.tolist() == [expected]
    loss.backward()
    assert weight.grad.tolist() == [2]


def test_other_type_errors_stay():
    with pytest.raises(TypeError):
        update_array(operator.iadd, None, torch.ones(1))


def test_to_numpy_follows_nesting_and_copies():
    tensor = rows(1)
    sparse = torch.sparse_coo_tensor(torch.tensor([[1]]), torch.tensor([5.0]), (2,))
    result = to_numpy({"heads": Heads(tensor, [sparse, "name"]), "count": torch.tensor(3)})
    expected = Heads(np.array([[0, 1]], np.float32), [np.array([0, 5], np.float32), "name"])
    assert repr(result) == repr({"heads": expected, "count": np.array(3, np.int64)})
    result["heads"].scores[:] = 9
    assert tensor.tolist() == [[0, 1]]


@pytest.mark.skipif(not at_least("torch", "1.13"), reason="these kinds of tensor came later")
def test_to_numpy_takes_what_numpy_lacks():
    assert to_numpy(torch.tensor([1.5], dtype=torch.bfloat16)).tolist() == [1.5]
    assert to_numpy(torch.tensor([1 + 2j]).conj()).tolist() == [1 - 2j]
    assert to_numpy(rows(2).max(0)).indices.tolist() == [1, 1]


def test_ambiguous_truth():
    matches = torch.tensor([[1, 2]]) == torch.tensor([[1, 3]])
    with pytest.raises(RuntimeError, match=wording_of("ambiguous-truth")):
        bool(matches)
    with pytest.raises(ValueError, match=r'shape \(1, 2\).*mode="any".*mode="all"'):
        safe_bool(matches)
    assert (safe_bool(matches, mode="any"), safe_bool(matches, mode="all")) == (True, False)


@pytest.mark.parametrize("form", [torch.tensor, np.array])
def test_safe_bool_modes(form):
    assert [safe_bool(form(value)) for value in (0.5, [[0.0]], [256])] == [True, False, True]
    assert safe_bool(form([0.5, -2.0]), "all") is True
    assert (safe_bool(form([]), "any"), safe_bool(form([]), "all")) == (False, True)
    with pytest.raises(ValueError, match=r"shape \(0,\)"):
        safe_bool(form([]))


def test_safe_bool_on_other_values():
    assert (safe_bool(None), safe_bool(2, "all")) == (False, True)
    with pytest.raises(TypeError, match="not a list"):
        safe_bool([False], "any")
    with pytest.raises(ValueError, match="not 'some'"):
        safe_bool(torch.ones(1), "some")
