"""A picture of two runs: their loss, their rate, and where they part."""

from typing import Any, Dict, List, Optional, Tuple

from torchcompat.errors import UsageError
from torchcompat.trace.reader import Trace

# The first run is wide and pale and the second thin and dark, so that both show where they agree.
_STYLES = ({"color": "#7fb8e0", "linewidth": 3.5}, {"color": "#b34700", "linewidth": 1.2})
_DASHES = ("-", "--", ":", "-.")

Curves = Dict[Tuple[int, int], List[Tuple[int, float]]]


def draw(a: Trace, b: Trace, title: str, split: Optional[int], path: str) -> None:
    try:
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure
        from matplotlib.ticker import MaxNLocator
    except ImportError:
        raise UsageError("--plot needs matplotlib: pip install matplotlib") from None

    figure = Figure(figsize=(9, 6), dpi=110)
    FigureCanvasAgg(figure)
    losses, rates = figure.subplots(2, 1, sharex=True, gridspec_kw={"height_ratios": [2, 1]})
    for trace, style in zip((a, b), _STYLES):
        loss_curves: Curves = {}
        rate_curves: Curves = {}
        for number, step in enumerate(trace.steps, 1):
            if step.losses:
                loss_curves.setdefault((step.optimizer, 0), []).append((number, sum(step.losses)))
            for group, rate in enumerate(step.rates):
                rate_curves.setdefault((step.optimizer, group), []).append((number, rate))
        label = f"{trace.path} (torch {trace.versions.get('torch', '?')})".replace("$", r"\$")
        losses.plot([], [], label=f" {label}", **style)  # a label that begins with "_" would be left out
        _draw_curves(losses, loss_curves, **style)
        _draw_curves(rates, rate_curves, drawstyle="steps-mid", **style)
    for axes, name in ((losses, "loss"), (rates, "learning rate")):
        axes.set_ylabel(name)
        axes.grid(alpha=0.25)
        if split is not None:
            axes.axvline(split, color="black", linestyle="--", linewidth=1, label=f" step {split}")
    losses.set_title(title.replace("$", r"\$"))
    losses.legend()
    rates.set_xlabel("optimizer step")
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
