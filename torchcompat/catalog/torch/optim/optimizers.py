"""Optimizers: what `zero_grad` leaves behind, Adam's arguments and formula, and old saved states."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Pattern, RewrittenMethod

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def may_set_epsilon(site: "Site") -> bool:
    """With the default `eps`, where it is added changes only the last digits."""
    return not site.lacks("eps", 3)


def is_base_left_out(site: "Site") -> bool:
    """Whether this is the base of a class whose `__init__` calls no other."""
    members = site.parent.body if isinstance(site.parent, ast.ClassDef) else []
    constructors = [member for member in members if isinstance(member, ast.FunctionDef) and member.name == "__init__"]
    return any(not site.mentions(constructor, "__init__") for constructor in constructors)


def has_whole_beta(site: "Site") -> bool:
    betas = site.constant("betas", 2)
    return isinstance(betas, tuple) and any(isinstance(beta, int) for beta in betas)


RECORDS = (
    Break(
        id="zero-grad",
        kind=Kind.SILENT,
        since="2.0",
        summary="zero_grad() sets gradients to None, so idle parameters stop moving",
        explanation=(
            "zero_grad() used to leave zeros. A parameter that sat out a step, such as another scale's branch or "
            "another task's head, was still moved by momentum and weight decay, and Adam counted the step. With None "
            "the optimizer skips it. Models that use every parameter in every step train the same either way."
        ),
        before="optimizer.zero_grad()",
        after="optimizer.zero_grad(set_to_none=False)",
        rules=(
            RewrittenMethod(
                "torch.optim.Optimizer.zero_grad",
                ":zero_grad",
                when=_conditions.is_called_bare,
            ),
            RewrittenMethod("torch.nn.Module.zero_grad", ":zero_grad", when=_conditions.is_called_bare),
        ),
        link="https://github.com/pytorch/pytorch/pull/92731",
    ),
    Break(
        id="adam-epsilon",
        kind=Kind.SILENT,
        since="1.3",
        summary="Adam adds eps after its bias correction, so early steps are larger",
        explanation=(
            "Adam used to add eps to the root of the raw second moment, and now adds it to the corrected one. With "
            "the default betas, eps weighed 32 times as much in the first step as it does now, and 3 times in the "
            "hundredth. That matters where eps is large, as in reinforcement learning, or gradients are tiny."
        ),
        before="optimizer.step()",
        after="for group in optimizer.param_groups:\n"
        '    group["eps"] = eps / math.sqrt(1 - group["betas"][1] ** step)  # step counts from 1\n'
        "optimizer.step()",
        rules=tuple(
            PatchedMethod(
                f"torch.optim.{name}.step",
                ":step_with_old_epsilon",
                when=may_set_epsilon,
            )
            for name in ("Adam", "AdamW")
        ),
        link="https://github.com/pytorch/pytorch/pull/22628",
    ),
    Break(
        id="adam-betas",
        kind=Kind.LOUD,
        since="2.6",
        summary="Adam refuses betas that are not floats, such as (0, 0.9)",
        explanation="Adam and AdamW check the type of their betas, and refuse an int or a numpy float32.",
        before="Adam(parameters, betas=(0, 0.9))",
        after="Adam(parameters, betas=(0.0, 0.9))",
        rules=tuple(
            PatchedMethod(
                f"torch.optim.{name}.__init__",
                ":float_betas",
                when=has_whole_beta,
            )
            for name in ("Adam", "AdamW")
        ),
        errors=(r"betas must be either both floats or both Tensors",),
    ),
    Break(
        id="adagrad-state",
        kind=Kind.LOUD,
        since="1.3",
        summary="an Adagrad state saved up to 1.2 lacks eps, so the next step fails",
        explanation="Adagrad's eps was the constant 1e-10. It became a setting, which older checkpoints don't have.",
        before="optimizer.load_state_dict(state)",
        after='optimizer.load_state_dict(state)\noptimizer.param_groups[0].setdefault("eps", 1e-10)',
        rules=(
            PatchedMethod("torch.optim.Adagrad.load_state_dict", ":load_adagrad_state", when=_conditions.only_in_a_run),
        ),
        errors=(r"KeyError: 'eps'",),
        signs=("Adagrad",),
    ),
    Break(
        id="optimizer-without-init",
        kind=Kind.LOUD,
        since="1.11",
        until="2.1",
        summary="an Optimizer subclass that skips super().__init__ lacks attributes that torch now reads",
        explanation=(
            "Wrappers such as Lookahead borrow another optimizer's param_groups, and never call Optimizer.__init__. "
            "zero_grad, state_dict and load_state_dict now read defaults and tables of hooks that it would have set."
        ),
        before="self.param_groups = optimizer.param_groups",
        after="super().__init__(optimizer.param_groups, optimizer.defaults)",
        rules=(
            *(
                PatchedMethod(f"torch.optim.Optimizer.{method}", ":complete_optimizer")
                for method in ("zero_grad", "state_dict", "load_state_dict", "add_param_group")
            ),
            Pattern("torch.optim.Optimizer", when=is_base_left_out),
        ),
        errors=(r"object has no attribute '(defaults|_optimizer_\w+_hooks)'",),
        depth=10,
        signs=("Optimizer",),
    ),
    Break(
        id="weight-decay-grad",
        kind=Kind.SILENT,
        since="1.5",
        summary="SGD and Adam no longer leave the weight decay in `.grad`",
        explanation=(
            "They added it to the gradient in place, Adam from 1.0 on. It counts again in every later step with no "
            "`zero_grad` before it, and in the step of another optimizer that has the same parameters."
        ),
        before="optimizer.step()",
        after="for p in model.parameters():\n"
        "    p.grad.add_(p.detach(), alpha=decay)\n"
        "optimizer.step()  # built with no weight_decay",
        rules=tuple(
            PatchedMethod(f"torch.optim.{name}.step", ":step_with_decay_in_grad", when=_conditions.only_in_a_run)
            for name in ("Adam", "SGD")
        ),
        depth=-5,
        link="https://github.com/pytorch/pytorch/pull/30257",
        reads_version=True,
    ),
    Break(
        id="adam-decay-copy",
        kind=Kind.SILENT,
        since="1.0",
        mended="1.5",
        summary="torch 1.0 to 1.4 leave Adam's weight decay in `.grad`, where 0.x did not",
        explanation="There it counts again in every later step that comes with no `zero_grad` before it.",
        before="optimizer.step()",
        after="optimizer.step()  # on torch 1.5 or later",
        rules=(PatchedMethod("torch.optim.Adam.step", ":step_on_copies", when=_conditions.only_in_a_run),),
        depth=-10,
        link="https://github.com/pytorch/pytorch/pull/12107",
    ),
    Break(
        id="nesterov-grad",
        kind=Kind.SILENT,
        since="2.0",
        summary="on a GPU, SGD with Nesterov's momentum adds that momentum to `.grad`",
        explanation=(
            "The `foreach` form of the step, which is the default on a GPU, reuses the gradients' memory. That shows "
            "wherever they are read after the step, or are not zeroed before the next."
        ),
        before="optimizer = torch.optim.SGD(parameters, 0.1, momentum=0.9, nesterov=True)",
        after="optimizer = torch.optim.SGD(parameters, 0.1, momentum=0.9, nesterov=True, foreach=False)",
        rules=(PatchedMethod("torch.optim.SGD.step", ":step_keeping_gradients", when=_conditions.only_in_a_run),),
        link="https://github.com/pytorch/pytorch/pull/92730",
    ),
)
