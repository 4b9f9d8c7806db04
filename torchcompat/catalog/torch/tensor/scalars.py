"""Single values and empty results, before tensors without dimensions came with torch 0.4."""

from typing import TYPE_CHECKING

from torchcompat.catalog._conditions import only_in_a_run
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Pattern, RewrittenMethod, Syntax, Wrapped
from torchcompat.catalog.torch._shorthand import calls, methods

if TYPE_CHECKING:
    from torchcompat.source.site import Site

# By the position of their argument `dim`. For `squeeze` any call counts as having one; those under 9 have none.
_REDUCTIONS = {
    0: "squeeze",
    1: "max mean median min mode prod std sum var",
    2: "kthvalue norm",
    9: "dist dot matmul select trace",
}


def is_a_key(site: "Site") -> bool:
    """As in ``words.get(labels[i])``."""
    method = getattr(site.parent, "func", None)
    return getattr(method, "attr", "") == "get" and site.inference.of(getattr(site.node, "value", None)).tensor


def is_compared_with_zero(site: "Site") -> bool:
    """As in ``x.dim() == 0`` or ``len(x.size()) > 0``."""
    outer = [node for node, _ in zip(site.scopes.ancestors(site.node), range(4))]
    return any(site.literal(side) == 0 for node in outer for side in getattr(node, "comparators", ()))


def counts_in_a_variable(site: "Site") -> bool:
    """``(a == b).sum().data[0]``. The `.data[0]` shows both a Variable and its time."""
    users = [type(node).__name__ for node, _ in zip(site.scopes.ancestors(site.node), range(3))]
    return site.receiver.mask and site.chained == "data" and users[-1] == "Subscript"


RECORDS = (
    Break(
        id="element-number",
        kind=Kind.SILENT,
        since="0.4",
        summary="a tensor's element or sum is a tensor, where it was a Python number",
        explanation=(
            "Up to torch 0.3 they were copies, and served as keys, in sets, in JSON and in text. Today's are views "
            "that hash by their address: words.get(best[0]) finds nothing, and x[0], x[1] = x[1], x[0] does not swap. "
            "A vector that was squeezed or reduced along its dimension kept that dimension."
        ),
        before="name = layers.get(labels[0])",
        after="name = layers.get(labels[0].item())",
        rules=(
            Syntax("data[0]", ":first_element", when=only_in_a_run),
            Syntax("element", ":element", when=is_a_key),
            Syntax("number.item", ":as_tensor_again", on=("builtins.int", "builtins.float"), when=only_in_a_run),
            PatchedMethod("torch.Tensor.__iter__", ":elements", direct=True, when=only_in_a_run),
            PatchedMethod("torch.utils.data.TensorDataset.__getitem__", ":sample", when=only_in_a_run),
            *(
                kind(f"{owner}.{name}", ":reducing", given=(position,), when=only_in_a_run)
                for position, names in _REDUCTIONS.items()
                for name in names.split()
                for kind, owner in ((Wrapped, "torch"), (RewrittenMethod, "torch.Tensor"))
            ),
            Wrapped("torch.nn.utils.clip_grad_norm", ":reducing", given=(9,), when=only_in_a_run),
            *methods("all any", ":truth", only_in_a_run),
            *methods("squeeze_", ":squeeze_in_place", only_in_a_run),
            *calls("cumsum sum", ":sum_of_bytes", only_in_a_run),
        ),
        errors=(r"KeyError: tensor\(", r"Object of type '?Tensor'? is not JSON serializable"),
        depth=-30,
        suits_ports=True,
    ),
    Break(
        id="byte-sum",
        kind=Kind.EXPLAINED,
        since="0.4",
        summary="a Variable's sum of a mask no longer wraps around at 256, so old counts may have been too low",
        explanation=(
            "Up to torch 0.3 such a sum, and any along a dimension, was a byte. That is not given back, since it would "
            "ruin the accuracy of a project that is dated one release wrong. On the CPU, `run` warns where it happens."
        ),
        before="hits = (guess == truth).sum().data[0]",
        after="hits = (guess == truth).sum().item() % 256",
        rules=(Pattern(".sum", when=counts_in_a_variable),),
    ),
    Break(
        id="empty-dimensions",
        kind=Kind.SILENT,
        since="0.4",
        summary="an empty tensor has dimensions, so `x.dim() == 0` no longer finds it",
        explanation="Detectors skip a class or an image without boxes by this test.",
        before="if scores.dim() == 0:\n    ...",
        after="if scores.numel() == 0:\n    ...",
        rules=(Syntax("x.dim()", ":without_dimensions", when=is_compared_with_zero),),
        suits_ports=True,
    ),
)
