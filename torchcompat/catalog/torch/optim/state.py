"""Optimizers' state: loaded, filled in by hand, or pickled along with the optimizer."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Pattern

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_COUNTING = ("Adadelta", "Adagrad", "Adam", "AdamW", "Adamax", "ASGD", "RMSprop", "Rprop")


def loads_a_snapshot(site: "Site") -> bool:
    """Whether an optimizer is given a state that stays in memory, and not one from a file."""
    state = site.inference.definition(site.argument("state_dict", 0))
    is_optimizer = site.mentions(getattr(site.node, "value", None), "opt")
    return is_optimizer and isinstance(state, ast.Call) and site.mentions(state, "state_dict", whole=True)


def is_base_of_prefilled(site: "Site") -> bool:
    """Whether this is the base of a class that sets the count of steps, and leaves the stepping to torch."""
    if not isinstance(site.parent, ast.ClassDef):
        return False
    methods = {member.name: member for member in site.parent.body if isinstance(member, ast.FunctionDef)}
    return "step" not in methods and site.mentions(methods.get("__init__"), "step", whole=True)


RECORDS = (
    Break(
        id="optimizer-state-copy",
        kind=Kind.SILENT,
        since="2.1",
        summary="an optimizer trains on the very tensors of the state that it loads, not on copies",
        explanation=(
            "`load_state_dict` copied the state. Now later steps change the snapshot too, so a second rollback "
            "restores other moments, and two optimizers that load one state share it."
        ),
        before="optimizer.load_state_dict(snapshot)",
        after="optimizer.load_state_dict(copy.deepcopy(snapshot))",
        rules=(
            PatchedMethod("torch.optim.Optimizer.load_state_dict", ":load_a_copy"),
            Pattern(".load_state_dict", when=loads_a_snapshot),
        ),
        depth=20,
        link="https://github.com/pytorch/pytorch/pull/106082",
    ),
    Break(
        id="optimizer-int-step",
        kind=Kind.LOUD,
        since="1.12",
        summary="Adam and the like refuse a state whose `step` is a Python number",
        explanation=(
            "Subclasses fill the state beforehand so that workers can share it, as A3C does. The count of steps is a "
            "tensor now. As the number did, it stays each process's own."
        ),
        before='state["step"] = 0',
        after='state["step"] = torch.tensor(0.0)',
        rules=tuple(
            PatchedMethod(f"torch.optim.{name}.step", ":step_with_numbers", when=is_base_of_prefilled)
            for name in _COUNTING
        ),
        errors=(r"`state_steps` argument must contain a list of singleton tensors",),
        depth=-10,
    ),
    Break(
        id="pickled-optimizer",
        kind=Kind.LOUD,
        since="1.11",
        summary="a whole optimizer saved by torch 1.0 or earlier lacks `defaults`",
        explanation="Only its state and its groups were saved. The shim takes the defaults from the first group.",
        before='torch.save({"optimizer": optimizer}, path)',
        after='torch.save({"optimizer": optimizer.state_dict()}, path)',
        rules=(PatchedMethod("torch.optim.Optimizer.__setstate__", ":restore", when=_conditions.only_in_a_run),),
        errors=(
            r"'(SGD|ASGD|Ada\w+|SparseAdam|RMSprop|Rprop|LBFGS)' object has no attribute 'defaults'",
            r"self\.defaults\['capturable'\].*\nKeyError",
        ),
    ),
)
