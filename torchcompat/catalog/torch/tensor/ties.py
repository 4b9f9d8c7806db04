"""Which of several equal extremes `max`, `min`, `argmax` and `argmin` picked."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.torch._shorthand import calls

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def ranks_whole_numbers(site: "Site") -> bool:
    """Ties are the rule among masks and counts, and rare among floats."""
    gives_index = site.spelling.startswith("arg") or site.passes("dim") or site.right.builtin
    return gives_index and (site.left.mask or site.left.integer_tensor)


RECORDS = (
    Break(
        id="max-ties",
        kind=Kind.SILENT,
        since="1.6",
        summary="max(dim) and min(dim) pick the first of equal values, where the CPU picked the last",
        explanation=(
            "This moves the index, and the gradient with it, whenever values tie: in masks, after a ReLU, or in a "
            "log of scores. The CPU picked the first before 1.0, and if the tensor was not contiguous. So did CUDA, "
            "except along the last dimension, where the order of its threads decided."
        ),
        before="index = scores.max(0)[1]",
        after="index = len(scores) - 1 - scores.flip(0).max(0)[1]",
        rules=calls("max min", ":pick_as_then", ranks_whole_numbers),
        reads_version=True,
    ),
    Break(
        id="argmax-ties",
        kind=Kind.SILENT,
        since="1.7",
        summary="argmax and argmin pick the first of equal values, where the CPU picked the last",
        explanation="The change of max-ties reached these two a release later.",
        before="index = scores.argmax(0)",
        after="index = len(scores) - 1 - scores.flip(0).argmax(0)",
        rules=calls("argmax argmin", ":pick_last_index", ranks_whole_numbers),
        depth=10,
        link="https://github.com/pytorch/pytorch/pull/42004",
        reads_version=True,
    ),
    Break(
        id="argmax-as-max",
        kind=Kind.SILENT,
        since="1.3",
        summary="argmax and argmin pick among equal values otherwise than max(dim) did",
        explanation=(
            "They gave the index of max(dim) or min(dim), and so the first tie of a tensor that was not contiguous. "
            "torch 1.3 gave them a kernel of their own, which on the CPU always picked the last."
        ),
        before="index = scores.t().argmax(0)",
        after="index = scores.t().max(0)[1]",
        rules=calls("argmax argmin", ":pick_index_as_max", _conditions.only_in_a_run),
        link="https://github.com/pytorch/pytorch/pull/26181",
        reads_version=True,
    ),
    Break(
        id="argmax-flat",
        kind=Kind.SILENT,
        since="1.1",
        summary="argmax() of a column picks the first of equal values, where it picked the last",
        explanation="Without a dimension, torch 1.0 made the tensor contiguous first.",
        before="index = scores[:, 0].argmax()",
        after="index = scores[:, 0].contiguous().argmax()",
        rules=calls("argmax argmin", ":flatten_first", _conditions.only_in_a_run),
        depth=-10,
    ),
    Break(
        id="early-ties",
        kind=Kind.SILENT,
        since="1.0",
        mended="1.7",
        summary="on torch 1.0 to 1.6 the CPU picks the last of equal extremes, where 0.x picked the first",
        explanation="This moves the index of max(dim), min(dim), argmax and argmin, and the gradient with it.",
        before="index = scores.max(0)[1]",
        after="index = scores.max(0)[1]  # on torch 1.7 or later",
        rules=(
            *calls("max min", ":pick_first", _conditions.only_in_a_run),
            *calls("argmax argmin", ":pick_first_index", _conditions.only_in_a_run),
        ),
        depth=5,
    ),
    Break(
        id="topk-ties",
        kind=Kind.SILENT,
        since="1.2",
        summary="topk on the CPU picks other indices among equal values",
        explanation=(
            "Its algorithm changed. The shim repeats the old one in Python for the rows that have ties. Where those "
            "hold more than 100,000 values, or a NaN, it only warns."
        ),
        before="indices = scores.topk(2)[1]",
        after="indices = scores.sort(descending=True, stable=True)[1][..., :2]  # a defined order, if not the old one",
        rules=calls("topk", "torchcompat.legacy.torch.tensor.topk:topk", _conditions.only_in_a_run),
        depth=50,
        link="https://github.com/pytorch/pytorch/pull/22865",
    ),
)
