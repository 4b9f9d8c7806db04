"""`Variable`, which torch 0.4 merged with `Tensor`."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Pattern, Replaced, Setting, Syntax, Wrapped
from torchcompat.catalog.torch._shorthand import methods

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def tests_the_class(site: "Site") -> object:
    """A Variable that is only made may never meet a difference, which lies in what is computed from it."""
    return site.call is None or _conditions.MAYBE


def may_be_volatile(site: "Site") -> bool:
    return site.passes("volatile") and site.constant("volatile") is not False


@_conditions.needing("volatile")
def sets_volatile(site: "Site") -> bool:
    is_flag = any(getattr(target, "attr", "") == "volatile" for target in getattr(site.node, "targets", ()))
    return is_flag and site.literal(getattr(site.node, "value", None)) is True


RECORDS = (
    Break(
        id="variable-class",
        kind=Kind.SILENT,
        since="0.4",
        summary="a `Variable` is an ordinary tensor, and its loss or element has no dimensions",
        explanation=(
            "Up to torch 0.3 it was another class than FloatTensor and the like, and code told them apart with type, "
            "isinstance and is_tensor. All that was computed from one was a Variable with at least one dimension, so "
            "losses could be joined by torch.cat. The shim gives the project such a class."
        ),
        before="if type(a) == Variable:\n    losses = torch.cat([a.sum(), b.sum()])",
        after="if torch.is_tensor(a):\n    losses = torch.stack([a.sum(), b.sum()])",
        rules=(
            Replaced("torch.autograd.Variable", ":Variable", when=tests_the_class),
            Setting("torch", ":spread"),
            Wrapped("torch.is_tensor", ":is_tensor", when=_conditions.is_used),
            Syntax(
                "type()", ":class_test", on=("builtins.type", "types.BuiltinFunctionType"), when=_conditions.is_used
            ),
            Syntax("data[0]", ":only_element", when=_conditions.only_in_a_run),
            Syntax("x.grad", ":gradient", when=_conditions.only_in_a_run),
            *methods("resize_ resize_as_", ":resize_both", _conditions.only_in_a_run),
        ),
        errors=(
            r"zero-dimensional tensor \(at position \d+\) cannot be concatenated",
            r"iteration over a 0-d tensor",
            r"'(float|int)' object has no attribute '(size|dim|view|unsqueeze|expand_as)'",
        ),
        signs=("Variable",),
        always_kept=True,
        suits_ports=True,
    ),
    Break(
        id="volatile",
        kind=Kind.SILENT,
        since="0.4",
        summary="`volatile=True` does nothing, so gradients flow through what it held constant",
        explanation=(
            "The flag spread from a Variable to all that was computed from it, and no graph was built for those. "
            "Evaluation saved memory that way, and Q-learning made its targets: it set the flag, and reset it on the "
            "result."
        ),
        before="output = model(Variable(x, volatile=True))",
        after="with torch.no_grad():\n    output = model(x)",
        rules=(
            Setting("torch", ":heed_volatile"),
            Pattern("torch.autograd.Variable", when=may_be_volatile),
            Pattern("Assign", when=sets_volatile),
        ),
        warnings=(r"volatile was removed and now has no effect",),
        suits_ports=True,
    ),
)
