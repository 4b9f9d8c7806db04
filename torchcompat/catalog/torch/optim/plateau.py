"""`ReduceLROnPlateau`."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, RewrittenMethod

_SCHEDULERS = "torch.optim.lr_scheduler"


RECORDS = (
    Break(
        id="plateau-numbering",
        kind=Kind.SILENT,
        since="1.4",
        summary="ReduceLROnPlateau.last_epoch counts from 0, not -1",
        explanation=(
            "This scheduler was renumbered three releases after the others. Its rates are the same, but code that "
            "takes the epoch from last_epoch is one ahead."
        ),
        before="epoch = scheduler.last_epoch + 1",
        after="epoch = scheduler.last_epoch",
        rules=(
            PatchedMethod(
                f"{_SCHEDULERS}.ReduceLROnPlateau.__init__",
                ":count_from_minus_one",
                when=lambda site: site.file_has("last_epoch"),
            ),
        ),
        link="https://github.com/pytorch/pytorch/pull/26423",
    ),
    Break(
        id="plateau-verbose-position",
        kind=Kind.SILENT,
        since="1.7",
        summary="ReduceLROnPlateau's fifth argument is threshold, not verbose",
        explanation=(
            "verbose moved to the end of the arguments. A True in its old place is taken as a threshold of 100%, so "
            "no epoch counts as better, and the rate falls however well training goes."
        ),
        before='ReduceLROnPlateau(optimizer, "min", 0.5, 3, True)',
        after='ReduceLROnPlateau(optimizer, "min", 0.5, 3)',
        rules=(
            PatchedMethod(
                f"{_SCHEDULERS}.ReduceLROnPlateau.__init__",
                ":verbose_fifth",
                when=lambda site: site.argument("", 4),
            ),
        ),
        errors=(r'"threshold mode " \+ threshold_mode', r"'threshold mode ' \+ threshold_mode"),
        depth=10,
        signs=("ReduceLROnPlateau",),
        link="https://github.com/pytorch/pytorch/pull/41580",
    ),
    Break(
        id="plateau-is-better",
        kind=Kind.LOUD,
        since="2.9",
        summary="ReduceLROnPlateau.is_better became private",
        explanation="Trainers and subclasses call it to tell a new best score. It was only renamed.",
        before="scheduler.is_better(loss, scheduler.best)",
        after="scheduler._is_better(loss, scheduler.best)",
        rules=(
            RewrittenMethod(
                f"{_SCHEDULERS}.ReduceLROnPlateau.is_better",
                ":is_better",
                when=lambda site: site.file_has("ReduceLROnPlateau"),
            ),
        ),
        errors=(r"object has no attribute 'is_better'",),
    ),
)
