"""Learning-rate schedulers."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Pattern, Rename, Replaced, RewrittenMethod

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_SCHEDULERS = "torch.optim.lr_scheduler"
_DECAYING = ("StepLR", "MultiStepLR", "ExponentialLR", "CosineAnnealingLR")
_ONCE_VERBOSE = (
    *_DECAYING,
    "ConstantLR",
    "CosineAnnealingWarmRestarts",
    "CyclicLR",
    "LRScheduler",
    "LambdaLR",
    "LinearLR",
    "MultiplicativeLR",
    "OneCycleLR",
    "PolynomialLR",
    "ReduceLROnPlateau",
    "SequentialLR",
)


def steps_by_epoch(site: "Site") -> bool:
    return any(step.argument("epoch", 0) for step in site.calls_of("step"))


def is_tested_against(site: "Site") -> bool:
    call = site.scopes.enclosing(site.node, ast.Call)
    return isinstance(call, ast.Call) and site.names.of(call.func) in ("builtins.isinstance", "builtins.issubclass")


def resumes_at_an_epoch(site: "Site") -> bool:
    return site.passes("last_epoch") and site.constant("last_epoch") != -1


RECORDS = (
    Break(
        id="scheduler-numbering",
        kind=Kind.SILENT,
        since="1.1",
        summary="schedulers count from 0, not -1, so stepping first runs an epoch early",
        explanation=(
            "Up to 1.0 a new scheduler stood at last_epoch -1, and code called step() as each epoch began. It now "
            "stands at 0, so the same code decays an epoch early, trains one epoch fewer and counts one more than it "
            "has logged: plots fail, and the best model is never saved. Rates also come from the previous rate "
            "instead of the epoch, so get_lr() decays twice, and so does replaying steps after loading an optimizer."
        ),
        before="from torch.optim.lr_scheduler import StepLR",
        after="from torchcompat.lr_scheduler import StepLR",
        rules=tuple(
            Replaced(
                f"{_SCHEDULERS}.{name}",
                f"torchcompat.lr_scheduler:{name}",
                edit=Rename(f"torchcompat.lr_scheduler.{name}"),
            )
            for name in (*_DECAYING, "LambdaLR", "_LRScheduler")
        ),
        errors=(r"x and y must have same first dimension",),
        warnings=(r"Detected call of .?lr_scheduler\.step\(\).? before .?optimizer\.step",),
        signs=("lr_scheduler", "last_epoch"),
        link="https://github.com/pytorch/pytorch/pull/7889",
    ),
    Break(
        id="scheduler-base",
        kind=Kind.SILENT,
        since="2.0",
        summary="torch's schedulers are no longer instances of `_LRScheduler`",
        explanation=(
            "Their base is now `LRScheduler`, and the old name is a subclass that none of them uses. A trainer that "
            "tests for it never steps its scheduler. The new base is no cure by itself, since from 2.2 it takes in "
            "`ReduceLROnPlateau` too."
        ),
        before="if isinstance(scheduler, _LRScheduler):\n    scheduler.step()",
        after="if isinstance(scheduler, LRScheduler) and not isinstance(scheduler, ReduceLROnPlateau):\n"
        "    scheduler.step()",
        rules=(Replaced(f"{_SCHEDULERS}._LRScheduler", ":_LRScheduler", when=is_tested_against),),
        depth=10,
        link="https://github.com/pytorch/pytorch/pull/88503",
    ),
    Break(
        id="scheduler-chained",
        kind=Kind.SILENT,
        since="1.2",
        written_from="1.1",
        summary="scheduler.step(epoch) sets the rate from the epoch, where 1.1 went on from the present rate",
        explanation=(
            "In 1.1 alone, every step scaled the optimizer's present rate, even step(epoch): jumping over a milestone "
            "missed its decay, and a rate set by hand was kept. 1.2 and 1.3 always start from the initial rate, and "
            "later releases do so for step(epoch)."
        ),
        before="scheduler.step(epoch)",
        after="scheduler.last_epoch = epoch - 1\nscheduler.step()",
        rules=tuple(
            PatchedMethod(f"{_SCHEDULERS}.{name}.{method}", ":chained", when=steps_by_epoch)
            for name in _DECAYING
            for method in ("get_lr", "_get_closed_form_lr")
        ),
        warnings=(r"The epoch parameter in .?scheduler\.step\(\).? was not necessary",),
        link="https://github.com/pytorch/pytorch/pull/21463",
    ),
    Break(
        id="scheduler-closed-form",
        kind=Kind.SILENT,
        since="1.4",
        written_from="1.2",
        summary="get_lr() and step() go on from the present rate, where 1.2 and 1.3 went by the epoch",
        explanation=(
            "In 1.2 and 1.3 the rate was a function of the epoch. Each step now scales the optimizer's present rate, "
            "so get_lr() reports a decay twice, replaying steps after loading an optimizer applies past decays "
            "again, and a rate set by hand, as in a warm-up, is kept instead of being overwritten."
        ),
        before="rate = scheduler.get_lr()[0]",
        after="rate = scheduler.get_last_lr()[0]",
        rules=(
            *(
                PatchedMethod(
                    f"{_SCHEDULERS}.{name}.get_lr",
                    ":closed_form",
                    when=lambda site: site.file_has("get_lr", "load_state_dict") or steps_by_epoch(site),
                )
                for name in _DECAYING
            ),
            PatchedMethod(
                f"{_SCHEDULERS}.MultiStepLR._get_closed_form_lr",
                ":closed_form",
                when=lambda site: site.file_has("get_lr", "load_state_dict") or steps_by_epoch(site),
            ),
        ),
        warnings=(r"please use .?get_last_lr\(\)",),
        depth=10,
        link="https://github.com/pytorch/pytorch/pull/26423",
    ),
    Break(
        id="multistep-epoch",
        kind=Kind.SILENT,
        since="1.5",
        written_from="1.4",
        summary="MultiStepLR.step(epoch) decays at the milestones, where 1.4 applied every decay from the start",
        explanation=(
            "That was a fault of torch 1.4 alone, but results that were got on it came from those rates. It would ruin "
            "code for any other release, so the shim is only on where the version is certain, and it warns."
        ),
        before="scheduler.step(epoch)",
        after="scheduler.step()  # what was meant",
        rules=(
            PatchedMethod(
                f"{_SCHEDULERS}.MultiStepLR._get_closed_form_lr", ":miscounted_milestones", when=steps_by_epoch
            ),
        ),
        needs_proof=True,
        depth=20,
        link="https://github.com/pytorch/pytorch/pull/33356",
    ),
    Break(
        id="scheduler-resume-epoch",
        kind=Kind.SILENT,
        since="1.4",
        written_from="1.1",
        summary="a scheduler built with last_epoch=n starts at n + 1, where 1.1 to 1.3 stayed at n",
        explanation=(
            "From 1.1 to 1.3 a scheduler built with last_epoch=n stood at epoch n. It now takes a step at once, so a "
            "resumed run is an epoch ahead of its schedule."
        ),
        before="StepLR(optimizer, 30, last_epoch=epoch)",
        after="StepLR(optimizer, 30, last_epoch=epoch - 1)",
        rules=(
            PatchedMethod(f"{_SCHEDULERS}._LRScheduler.__init__", ":resume_at_epoch"),
            PatchedMethod(f"{_SCHEDULERS}.LRScheduler.__init__", ":resume_torch_class_at_epoch"),
            *(
                Pattern(f"{_SCHEDULERS}.{name}", when=resumes_at_an_epoch)
                for name in (*_DECAYING, "LambdaLR", "_LRScheduler")
            ),
        ),
        errors=(r"'CosineAnnealingWarmRestarts' object has no attribute 'T_cur'",),
        link="https://github.com/pytorch/pytorch/pull/26423",
    ),
    Break(
        id="warm-restarts-numbering",
        kind=Kind.SILENT,
        since="1.2",
        written_from="1.1",
        summary="CosineAnnealingWarmRestarts is one step further into its cycle than in 1.1",
        explanation=(
            "In 1.1 this scheduler's first step() began the first cycle, at the full rate. The cycle now begins when "
            "the scheduler is built, so every rate and every restart comes one step earlier."
        ),
        before="scheduler = CosineAnnealingWarmRestarts(optimizer, 10)",
        after="scheduler = CosineAnnealingWarmRestarts(optimizer, 10)\nscheduler.T_cur = -1",
        rules=(
            PatchedMethod(
                f"{_SCHEDULERS}.CosineAnnealingWarmRestarts.__init__",
                ":restarts_from_minus_one",
                when=_conditions.is_used,
            ),
        ),
    ),
    Break(
        id="one-cycle-arguments",
        kind=Kind.SILENT,
        since="1.8",
        summary="the 13th argument of `OneCycleLR` is `three_phase`, and was `last_epoch`",
        explanation="A subclass that hands on its arguments in order now turns on a third phase, and cannot resume.",
        before="OneCycleLR(optimizer, 0.1, 9, None, None, 0.3, 'cos', True, 0.85, 0.95, 25, 1e4, -1)",
        after="OneCycleLR(optimizer, 0.1, 9, None, None, 0.3, 'cos', True, 0.85, 0.95, 25, 1e4, last_epoch=-1)",
        rules=(
            PatchedMethod(
                f"{_SCHEDULERS}.OneCycleLR.__init__",
                ":init_two_phases",
                when=lambda site: site.call and len(site.call.args) > 12,
            ),
        ),
        errors=(r"param 'initial_lr' is not specified",),  # where `verbose` follows, and is taken for the epoch
        signs=("OneCycleLR",),
        link="https://github.com/pytorch/pytorch/pull/42715",
    ),
    # Last of those that wrap a scheduler's __init__: it reads the real signature.
    Break(
        id="scheduler-verbose",
        kind=Kind.LOUD,
        since="2.7",
        summary="schedulers no longer take verbose",
        explanation=(
            "verbose made a scheduler print its rates, and never changed them. The argument is accepted again, by "
            "name or position, and as on torch 2.6 it prints nothing: log get_last_lr() instead."
        ),
        before="ReduceLROnPlateau(optimizer, verbose=True)",
        after="ReduceLROnPlateau(optimizer)",
        rules=(
            *(
                PatchedMethod(f"{_SCHEDULERS}.{name}.__init__", ":accept_verbose", when=_conditions.passing("verbose"))
                for name in _ONCE_VERBOSE
            ),
            RewrittenMethod(f"{_SCHEDULERS}.LRScheduler.print_lr", ":print_lr"),
        ),
        errors=(
            r"__init__\(\) got an unexpected keyword argument 'verbose'",
            r"(LR\w*|Restarts)\.__init__\(\) takes from \d+ to \d+ positional arguments but \d+ were given",
            r"object has no attribute 'print_lr'",
        ),
        depth=20,
        signs=("lr_scheduler",),
    ),
)
