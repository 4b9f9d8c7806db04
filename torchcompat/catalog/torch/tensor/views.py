"""Views that old torch allowed: of any comparison's result, of a tensor's rows, and through `.data`."""

import ast
from typing import TYPE_CHECKING, Optional

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Rename, RewrittenMethod, Syntax
from torchcompat.catalog.torch._shorthand import methods

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_COPYING = ("sum", "mean", "clone", "tolist", "item", "nonzero", "any", "all")
_COPIES = "byte clone cpu cuda double float half int long to type type_as"
_KEEPS_VALUES = ("requires_grad_", "detach_", "share_memory_", "squeeze_", "unsqueeze_", "t_", "transpose_")


def views_a_transpose(site: "Site") -> bool:
    """A plain transpose could never be flattened; what was computed from one could."""
    is_flattened = site.call is not None and len(site.call.args) == 1 and site.constant("", 0) == -1
    return is_flattened and site.receiver.strided and site.receiver.made_by not in (".t", ".transpose", ".permute")


def is_only_read(site: "Site") -> bool:
    """Whether nothing can be written through this view, so that a copy does as well."""
    if not site.call or site.mentions(site.argument("", 0), "torch", "dtype"):
        return False
    # A cast may give the same tensor back, so what follows it decides.
    return (site.at(site.scopes.parents[site.call]) if site.chained in _conditions._CASTS else site).chained in _COPYING


def edits_its_rows(site: "Site") -> bool:
    statement = site.parent
    if not (site.operand.tensor and isinstance(statement, (ast.For, ast.Assign))):
        return False
    rows = set(ast.walk(statement.target if isinstance(statement, ast.For) else statement.targets[0]))
    edits = (*site.scopes.nodes(ast.AugAssign), *site.scopes.nodes(ast.Call))
    targets = (written(site.at(edit)) for edit in edits)
    is_edited = any(isinstance(target, ast.Name) and site.scopes.binding(target) in rows for target in targets)
    return is_edited and site.file_has("backward", "forward")


def _is_in_place(method: str) -> bool:
    return method.endswith("_") and not method.endswith("__") and method not in _KEEPS_VALUES


def written(site: "Site") -> Optional[ast.AST]:
    """The `x` of ``x += y`` or of ``x.add_(y)``."""
    node = site.node
    if isinstance(node, ast.AugAssign):
        return node.target
    method = getattr(node, "func", None)
    return method.value if isinstance(method, ast.Attribute) and _is_in_place(method.attr) else None


RECORDS = (
    Break(
        id="data-resize",
        kind=Kind.SILENT,
        since="1.1",
        summary="v.data.resize_(...) no longer resizes v",
        explanation=(
            "v.data was v without its history, so resizing one resized the other; old training loops refill their "
            "input buffers this way. Some releases raise, and later ones leave v at its old size."
        ),
        before="image.data.resize_(batch.size()).copy_(batch)",
        after="with torch.no_grad():\n    image.resize_(batch.size()).copy_(batch)",
        rules=(Syntax("data.resize_", ":share_shape_with_data", when=_conditions.is_used),),
        errors=(r"is not allowed on (a )?Tensor created from \.data or \.detach\(\)",),
        link="https://github.com/pytorch/pytorch/pull/13827",
    ),
    Break(
        id="view-strides",
        kind=Kind.LOUD,
        since="1.7",
        summary="view() fails on a result that used to be contiguous",
        explanation=(
            "Comparisons and many other operations returned contiguous tensors. They now keep their input's layout, "
            "so the usual top-k accuracy code cannot view its transposed result. The shim moves the result to its old "
            "layout. If other views of it are alive it makes a copy, and a later write to either stops the run."
        ),
        before="correct[:k].view(-1)",
        after="correct[:k].reshape(-1)",
        rules=tuple(
            RewrittenMethod(
                f"torch.Tensor.{name}",
                ":view_or_copy",
                when=views_a_transpose,
                edit=Rename(name.replace("view", "reshape"), when=is_only_read),
            )
            for name in ("view", "view_as")
        ),
        errors=(r"view size is not compatible with input tensor's size and stride",),
        can_stop_later=True,
    ),
    Break(
        id="row-edit",
        kind=Kind.LOUD,
        since="1.7",
        summary="rows got by iterating or unpacking a tensor may not be edited in place",
        explanation=(
            "Iteration indexed the tensor row by row. It now makes all rows in one operation, and autograd forbids "
            "editing those. Indexing gives the old gradients, and torchcompat.tensors.split_batch gives parts that "
            "are safe to edit."
        ),
        before="for row in y:\n    row *= 2",
        after="for i in range(len(y)):\n    y[i] *= 2",
        rules=(
            Syntax("for", ":iterate_rows", when=edits_its_rows),
            Syntax("unpack", ":unpack_rows", when=edits_its_rows),
        ),
        errors=(r"Output \d+ of (Unbind|Select|AsStrided)(Backward\d*)? is a view and (is being|its base)",),
    ),
    Break(
        id="copy-layout",
        kind=Kind.SILENT,
        since="1.5",
        summary="`clone`, casts and moves between devices keep a transposed layout",
        explanation=(
            "Their result was always contiguous. Code counted on that when it took a view, or gave the memory to an "
            "extension, and the layout decides which of equal values `max` picks."
        ),
        before="image = image.transpose(0, 2).float()",
        after="image = image.transpose(0, 2).float().contiguous()",
        rules=methods(_COPIES, ":contiguous_copy", _conditions.only_in_a_run),
        depth=5,
    ),
)
