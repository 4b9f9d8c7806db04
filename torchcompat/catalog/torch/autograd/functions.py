"""Autograd: old-style functions, `volatile`, and edits between forward and backward."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Pattern

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def is_instance_function(site: "Site") -> bool:
    """Whether this is the base of a class whose `forward` is no static method."""
    members = site.parent.body if isinstance(site.parent, ast.ClassDef) else []
    forward = [member for member in members if isinstance(member, ast.FunctionDef) and member.name == "forward"]
    return any(
        not member.decorator_list and member.args.args[:1] and member.args.args[0].arg == "self" for member in forward
    )


def follows_a_step(site: "Site") -> bool:
    """Whether a `backward` comes after one that kept the graph and a `step`, with nothing computed since."""
    statement = site.scopes.enclosing(site.node, ast.Expr)
    block = getattr(site.scopes.parents.get(statement), "body", []) if statement else []
    stepped = False
    for earlier in reversed(block[: block.index(statement)] if statement in block else []):
        call = earlier.value if isinstance(earlier, ast.Expr) else None
        if not isinstance(call, ast.Call):
            return False
        method = getattr(call.func, "attr", "")
        if method == "backward":
            return stepped and site.at(call.func).constant("retain_graph") is True
        stepped = stepped or method == "step"
    return False


RECORDS = (
    Break(
        id="legacy-function",
        kind=Kind.LOUD,
        library="torch",
        since="1.5",
        summary="an `autograd.Function` can no longer be made and called like a layer",
        explanation=(
            "`forward` and `backward` were ordinary methods, and settings went to the constructor. Now they are "
            "static and take a context, and settings go to `apply`, with a gradient of None for each."
        ),
        before="y = Reverse(gain)(x)",
        after="y = Reverse.apply(x, gain)  # with static forward(ctx, x, gain) and backward(ctx, grad)",
        rules=(
            PatchedMethod(
                "torch.autograd.Function.__call__",
                ":call_instance",
                when=is_instance_function,
            ),
        ),
        errors=(r"Legacy autograd function with non-static forward method",),
    ),
    Break(
        id="step-before-backward",
        kind=Kind.EXPLAINED,
        library="torch",
        since="1.5",
        summary="an optimizer changed weights that a later `backward` still needs",
        explanation=(
            "Many GANs step one optimizer and then send the other loss back through the same graph. Old torch only "
            "lacked the check: it mixed new weights with old activations, and the result was the gradient of nothing. "
            "Run every `backward` before the first step, or run the forward pass again after it."
        ),
        before="d_loss.backward(retain_graph=True)\nd_optimizer.step()\ng_loss.backward()",
        after="d_loss.backward(retain_graph=True)\nd_optimizer.step()\ncriterion(discriminator(fake), real).backward()",
        rules=(Pattern(".backward", when=follows_a_step),),
        errors=(r"needed for gradient computation has been modified by an inplace operation",),
        signs=("step",),
    ),
    Break(
        id="volatile",
        kind=Kind.EXPLAINED,
        library="torch",
        since="0.4",
        summary="`volatile=True` does nothing, so evaluation builds a graph and may run out of memory",
        explanation=(
            "The flag spread from a variable to all that was computed from it. `no_grad` covers a stretch of code "
            "instead, and only the author knows where that stretch ends. The numbers are the same."
        ),
        before="output = model(Variable(x, volatile=True))",
        after="with torch.no_grad():\n    output = model(x)",
        rules=(Pattern("torch.autograd.Variable", when=lambda site: site.constant("volatile") is True),),
        errors=(r"volatile was removed and now has no effect",),
        measured=False,
    ),
)
