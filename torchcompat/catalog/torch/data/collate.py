"""`default_collate`."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Wrapped

_DATA = "torch.utils.data"


RECORDS = (
    Break(
        id="collate-types",
        kind=Kind.SILENT,
        since="1.1",
        summary="`default_collate` gives other types for bools, named tuples and mixed numbers",
        explanation=(
            "Bools became a LongTensor, every sequence a list and every mapping a dict. The first sample decided the "
            "type of a field of numbers, and sequences of unequal length were cut to the shortest."
        ),
        before="from torch.utils.data.dataloader import default_collate",
        after="from torchcompat.dataloader import default_collate",
        rules=(
            Wrapped(f"{_DATA}.dataloader.default_collate", ":with_plain_types", when=_conditions.only_in_a_run),
            PatchedMethod(
                f"{_DATA}.DataLoader.__init__", ":new_loader_with_plain_types", when=_conditions.only_in_a_run
            ),
        ),
        errors=(r"each element in list of batch should be of equal size",),
        depth=20,
        signs=("DataLoader", "default_collate"),
        link="https://github.com/pytorch/pytorch/pull/14669",
    ),
    Break(
        id="collate-ragged",
        kind=Kind.SILENT,  # today's code must keep the error, since cutting loses data
        since="1.6",
        written_from="1.1",
        summary="`default_collate` refuses sequences of unequal length",
        explanation="It used to cut them to the shortest in the batch, without a word.",
        before="default_collate([[1, 2, 3], [4, 5]])",
        after="[default_collate(field) for field in zip([1, 2, 3], [4, 5])]",
        rules=(
            Wrapped(f"{_DATA}.dataloader.default_collate", ":cut_to_shortest", when=_conditions.only_in_a_run),
            PatchedMethod(f"{_DATA}.DataLoader.__init__", ":new_loader_cutting", when=_conditions.only_in_a_run),
        ),
        errors=(r"each element in list of batch should be of equal size",),
        depth=30,
        signs=("DataLoader", "default_collate"),
        link="https://github.com/pytorch/pytorch/pull/38492",
    ),
    Break(
        id="pinned-tuples",
        kind=Kind.SILENT,
        since="2.10",
        summary="a loader with `pin_memory` keeps a batch's tuples, where it made lists of them",
        explanation="Code that has its own `collate_fn` and assigns to the batch's items counted on that.",
        before="def collate(samples):\n    return tuple(zip(*samples))",
        after="def collate(samples):\n    return [list(field) for field in zip(*samples)]",
        rules=(PatchedMethod(f"{_DATA}.DataLoader.__init__", ":new_loader_pinning", when=_conditions.only_in_a_run),),
        errors=(r"'tuple' object does not support item assignment",),
        measured=False,
        depth=40,
        signs=("pin_memory",),
        link="https://github.com/pytorch/pytorch/pull/169690",
    ),
)
