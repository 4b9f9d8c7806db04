"""Edits in place that old torch did not check, and operators that were not in place."""

import ast
from typing import TYPE_CHECKING, Tuple

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Rule, Syntax, When
from torchcompat.catalog.torch._shorthand import calls, methods, operators
from torchcompat.catalog.torch.tensor.views import written

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def edits(use: str, when: When, when_assigned: When, more_methods: str = "") -> Tuple[Rule, ...]:
    return (
        *operators("+= -= *= /=", f":{use}", when),
        *methods(f"add_ copy_ div_ mul_ sub_ {more_methods}", f":{use}", when),
        Syntax("x[mask]=", f":{use}_items", when=when_assigned),
    )


def _shifts(target: object, source: object) -> bool:
    if not (isinstance(target, ast.Subscript) and isinstance(source, ast.Subscript)):
        return False
    bounds = [(getattr(item.slice, "lower", ...), getattr(item.slice, "upper", ...)) for item in (target, source)]
    return ast.dump(target.value) == ast.dump(source.value) and bounds[0][0] is None and bounds[1][1] is None


def updates_by_a_shift(site: "Site") -> bool:
    return site.left.tensor and len(site.operand_nodes) > 1 and _shifts(*site.operand_nodes[:2])


def is_assigned_a_shift(site: "Site") -> bool:
    statement = site.scopes.enclosing(site.node, ast.Assign)
    return site.operand.tensor and _shifts(site.parent, getattr(statement, "value", None))


def edits_an_expansion(site: "Site") -> bool:
    return site.left.made_by in (".expand", ".expand_as")


def is_a_parameter(site: "Site") -> bool:
    node = site.node
    if not (isinstance(node, ast.Attribute) and node.attr.partition("_")[0] in ("weight", "bias")):
        return False
    # `self.weight` may be a buffer.
    return getattr(node.value, "id", "") != "self" and site.file_imports("torch") and not site.file_has("no_grad")


def edits_part_of_a_parameter(site: "Site") -> bool:
    target = next(iter(site.operand_nodes), None)
    return isinstance(target, ast.Subscript) and is_a_parameter(site.at(target.value))


def has_an_edited_piece(site: "Site") -> bool:
    statement = site.scopes.enclosing(site.node, ast.Assign)
    if not (
        isinstance(statement, ast.Assign) and statement.value is site.call and site.file_has("backward", "forward")
    ):
        return False
    pieces = set(ast.walk(statement.targets[0]))
    targets = (written(site.at(node)) for node in (*site.scopes.nodes(ast.AugAssign), *site.scopes.nodes(ast.Call)))
    return any(
        isinstance(name, ast.Name) and site.at(name).operand.is_split_view and site.scopes.binding(name) in pieces
        for name in targets
    )


RECORDS = (
    Break(
        id="overlapping-write",
        kind=Kind.LOUD,
        since="1.3",
        summary="x[:-1] = x[1:] is refused, because the two sides share memory",
        explanation=(
            "Old torch went through the elements from first to last, so a shift toward the start, as of a stack of "
            "frames, came out right, and that is emulated. Any other overlap read what had just been written, with a "
            "result that depended on the processor; it still raises."
        ),
        before="frames[:-1] = frames[1:]",
        after="frames[:-1] = frames[1:].clone()",
        rules=edits("shift", updates_by_a_shift, is_assigned_a_shift),
        errors=(r"some elements of the input tensor and the written-to tensor refer to a single memory location",),
        depth=40,
    ),
    Break(
        id="expanded-write",
        kind=Kind.LOUD,
        since="1.1",
        summary="an expanded tensor can't be written to",
        explanation=(
            "Its elements share memory. Old torch only lacked the check: each write landed on the same place, so an "
            "addition was made many times and a copy kept whichever value came last. That is seldom what was meant, "
            "but the old numbers came from it. A write that needs gradients still raises."
        ),
        before="rows = row.expand(4, 3)\nrows += noise",
        after="rows = row.expand(4, 3)\nfor part in noise:\n    row += part",
        rules=edits("write_in_turn", edits_an_expansion, _conditions.only_in_a_run),
        errors=(r"more than one element of the written-to tensor refers to a single memory location",),
        until="1.3",
        depth=40,
    ),
    Break(
        id="parameter-view-inplace",
        kind=Kind.LOUD,
        since="1.8",
        summary="a view of a parameter can't be edited in place outside `no_grad`",
        explanation=(
            "Old torch only lacked the check. The values were changed, and the model could be used for inference, or "
            "trained once the tensor was wrapped in a new Parameter. The shim makes the edit without gradients."
        ),
        before="layer.bias[:4].fill_(1)",
        after="with torch.no_grad():\n    layer.bias[:4].fill_(1)",
        rules=edits("edit_leaf", edits_part_of_a_parameter, is_a_parameter, "clamp_ fill_ normal_ uniform_ zero_"),
        errors=(r"a view of a leaf Variable that requires grad is being used in an in-place operation",),
        depth=40,
    ),
    Break(
        id="split-inplace",
        kind=Kind.SILENT,
        since="1.7",
        summary="the pieces of `split` or `chunk` can't be edited in place while they need gradients",
        explanation=(
            "Autograd did not know that the pieces share the whole tensor's memory, so editing one was allowed. The "
            "gradients were right unless the whole was used again. torch 1.7 and 1.8 give other gradients or fail, "
            "and later releases raise."
        ),
        before="gate, value = x.chunk(2)\ngate.sigmoid_()",
        after="gate, value = x.unsafe_chunk(2)\ngate.sigmoid_()",
        rules=(*calls("chunk", ":chunk", has_an_edited_piece), *calls("split", ":split", has_an_edited_piece)),
        errors=(
            r"Output \d+ of Split\w* is a view and (is being|its base .* has been) modified inplace",
            r"diff_view_meta->output_nr_ == 0",
        ),
    ),
    Break(
        id="floor-division-in-place",
        kind=Kind.SILENT,
        since="1.5",
        summary="x //= n changes the tensor itself, where it made a new one",
        explanation="Tensors had no such operator, so Python did x = x // n, and other names for x kept their values.",
        before="rows = flat\nrows //= width",
        after="rows = flat\nrows = rows // width",
        rules=operators("//=", ":floor_divide_a_copy", _conditions.only_in_a_run),
        depth=-30,
    ),
    Break(
        id="remainder-in-place",
        kind=Kind.SILENT,
        since="1.8",
        summary="x %= n changes the tensor itself, where it made a new one",
        explanation="Tensors had no such operator, so Python did x = x % n, and other names for x kept their values.",
        before="columns = flat\ncolumns %= width",
        after="columns = flat\ncolumns = columns % width",
        rules=operators("%=", ":remainder_of_a_copy", _conditions.only_in_a_run),
        depth=-30,
    ),
)
