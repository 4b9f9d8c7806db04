"""A picture of two runs: their loss, their rate, and where they diverge."""

import os
from typing import Any, Dict, List, Optional, Tuple

from torchcompat.errors import UsageError
from torchcompat.trace.reader import Trace

# The first run is wide and pale and the second thin and dark, so that both show where they agree.
_STYLES = ({"color": "#7fb8e0", "linewidth": 3.5}, {"color": "#b34700", "linewidth": 1.2})
_DASHES = ("-", "--", ":", "-.")

Curves = Dict[Tuple[int, int], List[Tuple[int, float]]]


def check(path: str) -> None:
    """Raises if no picture can be drawn to a file of this name."""
    try:
        from matplotlib.backend_bases import FigureCanvasBase
    except ImportError:
        raise UsageError("--plot needs matplotlib: pip install matplotlib") from None
    kinds = FigureCanvasBase.get_supported_filetypes()
    if (os.path.splitext(path)[1][1:].lower() or "png") not in kinds:
        raise UsageError(f"--plot {path}: the name must end in one of {', '.join(sorted(kinds))}")


def draw(a: Trace, b: Trace, title: str, split: Optional[int], path: str) -> None:
    check(path)
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(9, 6), dpi=110)
    FigureCanvasAgg(figure)
    is_training = bool(a.steps or b.steps)
    if is_training:
        losses, rates = figure.subplots(2, 1, sharex=True, gridspec_kw={"height_ratios": [2, 1]})
    else:
        losses = rates = figure.subplots()
    for trace, style in zip((a, b), _STYLES):
        loss_curves: Curves = {}
        rate_curves: Curves = {}
        for number, step in enumerate(trace.steps, 1):
            optimizer, step_rates = (step.update.optimizer or 0, step.update.rates) if step.update else (0, [])
            if step.losses:
                loss_curves.setdefault((optimizer, 0), []).append((number, sum(step.losses)))
            for group, rate in enumerate(step_rates):
                rate_curves.setdefault((optimizer, group), []).append((number, rate))
        if not is_training:
            norms = ([norm for part in event.sketches for norm in part.numbers[:1]] for event in trace.passes)
            loss_curves[0, 0] = list(enumerate(map(sum, norms), 1))
        label = f"{trace.path} (torch {trace.versions.get('torch', '?')})".replace("$", r"\$")
        losses.plot([], [], label=f" {label}", **style)  # a label that begins with "_" would be left out
        _draw_curves(losses, loss_curves, **style)
        _draw_curves(rates, rate_curves, drawstyle="steps-mid", **style)
    for axes, name in ((losses, "loss"), (rates, "learning rate")) if is_training else [(losses, "norm of the output")]:
        axes.set_ylabel(name)
        axes.grid(alpha=0.25)
        if split is not None and is_training:
            axes.axvline(split, color="black", linestyle="--", linewidth=1, label=f" step {split}")
    losses.set_title(title.replace("$", r"\$"))
    losses.legend()
    rates.set_xlabel("step" if is_training else "forward pass")
    rates.set_ylim(0, rates.get_ylim()[1] * 1.05)
    rates.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.tight_layout()
    try:
        figure.savefig(path)
    except (OSError, ValueError) as error:
        raise UsageError(f"--plot {path}: {getattr(error, 'strerror', None) or error}") from None


def _draw_curves(axes: Any, curves: Curves, **style: Any) -> None:
    for (optimizer, _), points in curves.items():
        axes.plot(*zip(*points), linestyle=_DASHES[optimizer % 4], marker="o" if len(points) == 1 else None, **style)
