"""Measuring two things in turn, so that both meet the same state of the machine."""

import math
import statistics
import time


def pairs(ours, theirs, seconds):
    """What the two functions return, for about that long and at least once. Which goes first alternates."""
    found, end = [], time.monotonic() + seconds
    while not found or time.monotonic() < end:
        order = -1 if len(found) % 2 else 1
        found.append([measure() for measure in (ours, theirs)[::order]][::order])
    return found


def show(label, values, form="{:.2f}", unit="x"):
    """A row of the table: the median, its 95% confidence interval by the sign test, and the number of pairs."""
    values = sorted(values)
    outer = max(0, math.floor((len(values) - 1.96 * math.sqrt(len(values))) / 2) - 1)
    median, low, high = map(form.format, (statistics.median(values), values[outer], values[-1 - outer]))
    print(f"| {label} | {median}{unit} ({low} to {high}) | {len(values)} |", flush=True)
