"""Optimizers and their learning-rate schedulers."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Member, Method, Replaced

_SCHEDULERS = "torch.optim.lr_scheduler"
_CHANGES = "torchcompat.legacy.scheduler_changes"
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

RECORDS = (
    Break(
        id="scheduler-numbering",
        kind=Kind.SILENT,
        library="torch",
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
            Replaced(f"{_SCHEDULERS}.{name}", f"torchcompat.lr_scheduler:{name}")
            for name in (*_DECAYING, "LambdaLR", "_LRScheduler")
        ),
        errors=(r"x and y must have same first dimension",),
    ),
    Break(
        id="scheduler-chained",
        kind=Kind.SILENT,
        library="torch",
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
            Member(f"{_SCHEDULERS}.{name}.{method}", f"{_CHANGES}:chained")
            for name in _DECAYING
            for method in ("get_lr", "_get_closed_form_lr")
        ),
    ),
    Break(
        id="scheduler-closed-form",
        kind=Kind.SILENT,
        library="torch",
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
            *(Member(f"{_SCHEDULERS}.{name}.get_lr", f"{_CHANGES}:closed_form") for name in _DECAYING),
            Member(f"{_SCHEDULERS}.MultiStepLR._get_closed_form_lr", f"{_CHANGES}:closed_form"),
        ),
    ),
    Break(
        id="scheduler-resume-epoch",
        kind=Kind.SILENT,
        library="torch",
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
            Member(f"{_SCHEDULERS}._LRScheduler.__init__", f"{_CHANGES}:resume_at_epoch"),
            Member(f"{_SCHEDULERS}.LRScheduler.__init__", f"{_CHANGES}:resume_torch_class_at_epoch"),
        ),
        errors=(r"'CosineAnnealingWarmRestarts' object has no attribute 'T_cur'",),
    ),
    Break(
        id="warm-restarts-numbering",
        kind=Kind.SILENT,
        library="torch",
        since="1.2",
        written_from="1.1",
        summary="CosineAnnealingWarmRestarts is one step further into its cycle than in 1.1",
        explanation=(
            "In 1.1 this scheduler's first step() began the first cycle, at the full rate. The cycle now begins when "
            "the scheduler is built, so every rate and every restart comes one step earlier."
        ),
        before="scheduler = CosineAnnealingWarmRestarts(optimizer, 10)",
        after="scheduler = CosineAnnealingWarmRestarts(optimizer, 10)\nscheduler.T_cur = -1",
        rules=(Member(f"{_SCHEDULERS}.CosineAnnealingWarmRestarts.__init__", f"{_CHANGES}:restarts_from_minus_one"),),
    ),
    Break(
        id="plateau-numbering",
        kind=Kind.SILENT,
        library="torch",
        since="1.4",
        summary="ReduceLROnPlateau.last_epoch counts from 0, not -1",
        explanation=(
            "This scheduler was renumbered three releases after the others. Its rates are the same, but code that "
            "takes the epoch from last_epoch is one ahead."
        ),
        before="epoch = scheduler.last_epoch + 1",
        after="epoch = scheduler.last_epoch",
        rules=(Member(f"{_SCHEDULERS}.ReduceLROnPlateau.__init__", "torchcompat.legacy.plateau:count_from_minus_one"),),
    ),
    Break(
        id="plateau-verbose-position",
        kind=Kind.SILENT,
        library="torch",
        since="1.7",
        summary="ReduceLROnPlateau's fifth argument is threshold, not verbose",
        explanation=(
            "verbose moved to the end of the arguments. A True in its old place is taken as a threshold of 100%, so "
            "no epoch counts as better, and the rate falls however well training goes."
        ),
        before='ReduceLROnPlateau(optimizer, "min", 0.5, 3, True)',
        after='ReduceLROnPlateau(optimizer, "min", 0.5, 3)',
        rules=(Member(f"{_SCHEDULERS}.ReduceLROnPlateau.__init__", "torchcompat.legacy.plateau:verbose_fifth"),),
        errors=(r'"threshold mode " \+ threshold_mode', r"'threshold mode ' \+ threshold_mode"),
    ),
    # Last of those that wrap a scheduler's __init__: it reads the real signature.
    Break(
        id="scheduler-verbose",
        kind=Kind.LOUD,
        library="torch",
        since="2.7",
        summary="schedulers no longer take verbose",
        explanation=(
            "verbose made a scheduler print its rates, and never changed them. The argument is accepted again, by "
            "name or position, and as on torch 2.6 it prints nothing: log get_last_lr() instead."
        ),
        before="ReduceLROnPlateau(optimizer, verbose=True)",
        after="ReduceLROnPlateau(optimizer)",
        rules=(
            *(Member(f"{_SCHEDULERS}.{name}.__init__", f"{_CHANGES}:accept_verbose") for name in _ONCE_VERBOSE),
            Method(f"{_SCHEDULERS}.LRScheduler.print_lr", f"{_CHANGES}:print_lr"),
        ),
        errors=(
            r"__init__\(\) got an unexpected keyword argument 'verbose'",
            r"(LR\w*|Restarts)\.__init__\(\) takes from \d+ to \d+ positional arguments but \d+ were given",
            r"object has no attribute 'print_lr'",
        ),
    ),
    Break(
        id="zero-grad",
        kind=Kind.SILENT,
        library="torch",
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
            Method("torch.optim.Optimizer.zero_grad", "torchcompat.legacy.optimizers:zero_grad"),
            Method("torch.nn.Module.zero_grad", "torchcompat.legacy.optimizers:zero_grad"),
        ),
    ),
    Break(
        id="adam-epsilon",
        kind=Kind.SILENT,
        library="torch",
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
            Member(f"torch.optim.{name}.step", "torchcompat.legacy.optimizers:step_with_old_epsilon")
            for name in ("Adam", "AdamW")
        ),
    ),
    Break(
        id="adam-betas",
        kind=Kind.LOUD,
        library="torch",
        since="2.6",
        summary="Adam refuses betas that are not floats, such as (0, 0.9)",
        explanation="Adam and AdamW check the type of their betas, and refuse an int or a numpy float32.",
        before="Adam(parameters, betas=(0, 0.9))",
        after="Adam(parameters, betas=(0.0, 0.9))",
        rules=tuple(
            Member(f"torch.optim.{name}.__init__", "torchcompat.legacy.optimizers:float_betas")
            for name in ("Adam", "AdamW")
        ),
        errors=(r"betas must be either both floats or both Tensors",),
    ),
    Break(
        id="adagrad-state",
        kind=Kind.LOUD,
        library="torch",
        since="1.3",
        summary="an Adagrad state saved up to 1.2 lacks eps, so the next step fails",
        explanation="Adagrad's eps was the constant 1e-10. It became a setting, which older checkpoints don't have.",
        before="optimizer.load_state_dict(state)",
        after='optimizer.load_state_dict(state)\noptimizer.param_groups[0].setdefault("eps", 1e-10)',
        rules=(Member("torch.optim.Adagrad.load_state_dict", "torchcompat.legacy.optimizers:load_adagrad_state"),),
        errors=(r"KeyError: 'eps'",),
    ),
)
