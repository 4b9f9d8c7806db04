"""What ReLU keeps for the backward pass."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, RewrittenMethod, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_RELUS = ("torch.nn.functional.relu", "torch.relu")


def is_edited_next(site: "Site") -> bool:
    """Whether this call's result is given a name, and the next statement is an augmented assignment to that name."""
    statement = site.scopes.parents.get(site.call) if site.call else None
    if not isinstance(statement, ast.Assign) or site.constant("inplace", 1) is True:
        return False
    block = getattr(site.scopes.parents[statement], "body", [])
    following = block[block.index(statement) + 1 :][:1] if statement in block else []
    name = getattr(statement.targets[0], "id", "")
    return any(isinstance(each, ast.AugAssign) and getattr(each.target, "id", None) == name for each in following)


RECORDS = (
    Break(
        id="relu-edit",
        kind=Kind.SILENT,  # today's code may edit the input instead, and must not pay the memory
        since="1.10",
        summary="what a ReLU returns can't be edited in place before `backward`",
        explanation=(
            "ReLU kept its input for the backward pass, and now keeps its result. So a skip connection added with "
            "`+=`, or a dropout with `inplace=True`, now fails. The old gradients were right."
        ),
        before="y = F.relu(layer(x))\ny += x",
        after="y = F.relu(layer(x))\ny = y + x",
        rules=(
            *(Wrapped(name, ":relu", when=is_edited_next) for name in _RELUS),
            RewrittenMethod("torch.Tensor.relu", ":relu", when=is_edited_next),
            PatchedMethod("torch.nn.ReLU.forward", ":relu_layer", when=_conditions.where_applied(is_edited_next)),
        ),
        errors=(r"which is output 0 of Relu\w*, is at version",),
        signs=("relu", "ReLU"),
        link="https://github.com/pytorch/pytorch/pull/63089",
    ),
)
