"""What `backward` accepted: its arguments, and edits of the weights since the forward pass."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, RewrittenMethod, Syntax, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_OPTIMIZERS = ("Adadelta", "Adagrad", "Adam", "AdamW", "Adamax", "ASGD", "RMSprop", "Rprop", "SGD", "SparseAdam")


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


def is_given_one_element(site: "Site") -> bool:
    """Whether the gradient is made as ``FloatTensor([1])`` is, or from such a tensor."""
    gradient = site.inference.definition(site.argument("gradient", 0))
    parts = [site.inference.definition(part) for part in ast.walk(gradient)] if gradient else []
    return any(isinstance(node, ast.List) and len(node.elts) == 1 for part in parts if part for node in ast.walk(part))


def may_be_sparse(site: "Site") -> bool:
    return any(
        word.arg == "sparse" and site.literal(word.value) is not False for word in site.scopes.nodes(ast.keyword)
    )


RECORDS = (
    Break(
        id="step-before-backward",
        kind=Kind.SILENT,  # today's code must keep the error, since the gradient is wrong
        since="1.5",
        summary="an optimizer changed weights that a later `backward` still needs; the old gradient mixed both",
        explanation=(
            "Many GANs step one optimizer and then send the other loss back through the same graph. Old torch only "
            "lacked the check: it mixed new weights with old activations, and the result was the gradient of nothing. "
            "The shim gives that result, since the published one came from it. For a true gradient, run every "
            "`backward` before the first step, or run the forward pass again after it."
        ),
        before="d_loss.backward(retain_graph=True)\nd_optimizer.step()\ng_loss.backward()",
        after="d_loss.backward(retain_graph=True)\nd_optimizer.step()\ncriterion(discriminator(fake), real).backward()",
        rules=(
            *(PatchedMethod(f"torch.optim.{name}.step", ":step_unseen") for name in _OPTIMIZERS),
            PatchedMethod("torch.nn.Module.load_state_dict", ":load_unseen"),
            RewrittenMethod("torch.Tensor.backward", ":watch_backward", when=follows_a_step),
            Wrapped("torch.autograd.backward", ":watch_backward"),
            Wrapped("torch.autograd.grad", ":watch_backward"),
        ),
        errors=(r"needed for gradient computation has been modified by an inplace operation",),
        depth=20,
        signs=("step", "load_state_dict"),
        link="https://github.com/pytorch/pytorch/pull/34211",
    ),
    Break(
        id="gradient-shape",
        kind=Kind.LOUD,
        since="1.3",
        summary="`backward` refuses a gradient with more dimensions than the loss, such as `FloatTensor([1])`",
        explanation=(
            "A gradient to whose shape the loss could be broadcast was summed down to the loss's shape. Wasserstein "
            "GANs pass a tensor of one element as the sign of their loss."
        ),
        before="loss.backward(torch.FloatTensor([-1]))",
        after="loss.backward(torch.tensor(-1.0))",
        rules=(
            RewrittenMethod("torch.Tensor.backward", ":backward_any_shape", when=is_given_one_element),
            Wrapped("torch.autograd.backward", ":backward_of_several"),
            Wrapped("torch.autograd.grad", ":grad_any_shape"),
        ),
        errors=(r"Mismatch in shape: grad_output\[\d+\] has a shape of",),
        depth=10,
    ),
    Break(
        id="retain-variables",
        kind=Kind.LOUD,
        since="0.4",
        summary="`backward` no longer takes `retain_variables`",
        explanation="It was only renamed.",
        before="loss.backward(retain_variables=True)",
        after="loss.backward(retain_graph=True)",
        rules=(
            RewrittenMethod("torch.Tensor.backward", ":retain_graph", when=_conditions.passing("retain_variables")),
            Wrapped("torch.autograd.backward", ":retain_graph", when=_conditions.passing("retain_variables")),
        ),
        errors=(r"unexpected keyword argument 'retain_variables'",),
    ),
    Break(
        id="sparse-grad-data",
        kind=Kind.LOUD,
        since="1.1",
        summary="clearing or scaling a sparse gradient through `.data` leaves it as it was",
        explanation=(
            "`.data` was the gradient itself. It is now another tensor, and a sparse one gets new indices and values "
            "when it is edited. Releases up to 1.12 raise; in later ones the gradient goes on adding up."
        ),
        before="table.weight.grad.data.zero_()",
        after="table.weight.grad.zero_()",
        rules=(Syntax("grad.data", ":sparse_data", when=may_be_sparse),),
        errors=(
            r"(resize_and_clear_|set_indices_and_values_unsafe) is not allowed on (a )?Tensor created from \.data",
        ),
    ),
)
