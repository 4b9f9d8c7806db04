"""Data sets, and a loader's hold on its own."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import MissingAttribute, PatchedMethod, Pattern, Setting

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_DATA = "torch.utils.data"
_PAIR = ("data_tensor", "target_tensor")


@_conditions.needing("DataLoader")
def replaces_a_loaders_part(site: "Site") -> bool:
    targets = [target for target in getattr(site.node, "targets", ()) if isinstance(target, ast.Attribute)]
    owners = [target.value for target in targets if target.attr in ("dataset", "batch_sampler")]
    if any(site.inference.of(owner).made_by == f"{_DATA}.DataLoader" for owner in owners):
        return True
    if not any(getattr(owner, "id", "") == "self" for owner in owners):
        return False
    bases = getattr(site.scopes.enclosing(site.node, ast.ClassDef), "bases", ())
    calls = (site.at(base).call for base in bases if site.names.public(base) == f"{_DATA}.DataLoader")
    return any(call and call.lineno < getattr(site.node, "lineno", 0) for call in calls)


def is_base_of_own_items(site: "Site") -> bool:
    members = site.parent.body if isinstance(site.parent, ast.ClassDef) else []
    names = {getattr(member, "name", "") for member in members}
    return "__getitem__" in names and "__getitems__" not in names


RECORDS = (
    Break(
        id="loader-dataset",
        kind=Kind.LOUD,
        since="1.3",
        summary="a loader's `dataset` and `batch_sampler` can't be set once it is built",
        explanation="They were plain attributes. As then, the sampler goes on by the length of the first data set.",
        before="loader.dataset = other",
        after="loader = DataLoader(other, batch_sampler=loader.batch_sampler)",
        rules=(
            PatchedMethod(f"{_DATA}.DataLoader.__setattr__", ":set_any_part"),
            Pattern("Assign", when=replaces_a_loaders_part),
        ),
        errors=(r"(dataset|batch_sampler) attribute should not be set after \w+ is initialized",),
    ),
    Break(
        id="subset-items",
        kind=Kind.SILENT,
        since="2.1",
        summary="a loader skips the `__getitem__` of a subclass or wrapper of `Subset`",
        explanation=(
            "It now fetches a whole batch through `Subset.__getitems__`. So the transform of a subclass, or of a "
            "wrapper that passes unknown attributes on, is never applied. The latest releases refuse such a subclass."
        ),
        before="def __getitem__(self, index):\n    return self.transform(self.subset[index])",
        after="def __getitems__(self, indices):  # beside __getitem__\n    return [self[index] for index in indices]",
        rules=(
            Setting(f"{_DATA}.dataset", ":fetch_one_by_one", when=_conditions.only_in_a_run),
            Pattern(f"{_DATA}.Subset", when=is_base_of_own_items),
        ),
        errors=(r"overrides __getitem__ but not __getitems__",),
        link="https://github.com/pytorch/pytorch/pull/100375",
    ),
    Break(
        id="tensor-dataset",
        kind=Kind.LOUD,
        since="0.4",
        summary="`TensorDataset` has no `data_tensor` and `target_tensor`",
        explanation="It held exactly these two, as arguments and as attributes. Now it holds any number, as `tensors`.",
        before="TensorDataset(data_tensor=x, target_tensor=y)",
        after="TensorDataset(x, y)",
        rules=(
            PatchedMethod(f"{_DATA}.TensorDataset.__init__", ":init_by_names", when=_conditions.passing(*_PAIR)),
            *(
                MissingAttribute(
                    f"{_DATA}.TensorDataset.{name}", f":{name}", when=lambda site: site.file_has("TensorDataset")
                )
                for name in _PAIR
            ),
        ),
        errors=(r"(unexpected keyword argument|'TensorDataset' object has no attribute) '(data|target)_tensor'",),
    ),
)
