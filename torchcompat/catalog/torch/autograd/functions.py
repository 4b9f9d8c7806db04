"""Autograd: old-style functions, and what a `Variable` had."""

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


RECORDS = (
    Break(
        id="legacy-function",
        kind=Kind.LOUD,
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
        id="reinforce",
        kind=Kind.EXPLAINED,
        since="0.3",
        summary="`action.reinforce(reward)` is gone",
        explanation=(
            "A sample remembered its distribution, and `backward` turned the reward into a gradient. Now the loss is "
            "written out, which needs the probabilities at the place where the reward is known."
        ),
        before="action.reinforce(reward)\ntorch.autograd.backward([action], [None])",
        after="(-Categorical(probs).log_prob(action.squeeze(-1)) * reward).sum().backward()",
        rules=(
            Pattern(".reinforce", when=lambda site: site.call and site.file_has("multinomial", "normal", "bernoulli")),
        ),
        errors=(r"reinforce\(\) was removed", r"'Tensor' object has no attribute 'reinforce'"),
        measured=False,
    ),
)
