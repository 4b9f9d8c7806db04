"""Where a difference began: in which random generator, and in which layer."""

from typing import Dict, Iterator, List, Optional, Tuple

from torchcompat.trace.gaps import ROUNDING, Gap, Part, difference, paired
from torchcompat.trace.reader import Event, EventKind, Generators, Layer, Trace

GENERATORS = {"random": "Python's `random`", "numpy": "numpy's generator", "torch": "torch's generator"}

_LAYER_ROUNDING = 1e-4
_NAMES_SHOWN = 3
_CONTINUED = 1e-2  # a gap at the output grew from one of at least this share of its size


def locate(a: Trace, b: Trace, gap: Gap) -> Iterator[str]:
    """Sentences, for what the traces can tell."""
    layer = first_layer(a, b, gap)
    if layer:
        name, is_input, how = layer
        if is_input:
            yield f"The first layer to differ is {name}, already in its argument{how}. So look at the code before it."
        else:
            yield f"The first layer to differ is {name}, in its output{how}."
    moved = moved_parameters(a, b, gap)
    if moved:
        yield f"The parameters that differ most after it: {', '.join(moved)}."
    for name, since in strayed_generators(a, b, gap).items():
        yield f"The runs have drawn differently from {GENERATORS[name]} {since}."


def first_layer(a: Trace, b: Trace, gap: Gap) -> Optional[Tuple[str, bool, str]]:
    """Its name, whether its input differed already, and how."""
    if gap.part is not Part.OUTPUT or gap.event is None:
        return None
    stage = a.stages[gap.step - 1]
    ours, theirs = stage.events[gap.event], paired(stage, b.stages[gap.step - 1])[gap.event]
    others: Dict[Tuple[str, bool], List[Layer]] = {}
    for layer in theirs.layers:
        others.setdefault(layer[:2], []).append(layer)
    for layer in ours.layers:
        if others.get(layer[:2]):
            for one, other in zip(layer.sketches, others[layer[:2]].pop(0).sketches):
                size, how = difference(one, other)
                if size > max(_LAYER_ROUNDING, _CONTINUED * min(gap.size, 1)):
                    return layer.name, layer.is_input, one.name + how
    return None


def moved_parameters(a: Trace, b: Trace, gap: Gap) -> List[str]:
    """Those behind a gap in the whole update."""
    if gap.part is not Part.UPDATE or gap.is_of_one_tensor:
        return []
    ours, theirs = ({each.name: each for each in trace.stages[gap.step - 1].parameters} for trace in (a, b))
    sizes = {name: difference(ours[name], theirs[name])[0] for name in ours if name in theirs}
    return [name for name in sorted(sizes, key=lambda name: -sizes[name]) if sizes[name] > ROUNDING][:_NAMES_SHOWN]


def strayed_generators(a: Trace, b: Trace, gap: Optional[Gap] = None) -> Dict[str, str]:
    """Those that stand differently at the gap, or else at the end, each with the moment since when they have."""
    strayed: Dict[str, str] = {}
    for moment, ours, theirs in _moments(a, b, gap):
        if ours is not None and theirs is not None:
            apart = [name for name in GENERATORS if ours.get(name) != theirs.get(name)]
            strayed = {name: strayed.get(name, moment) for name in apart}
    return strayed


def _moments(a: Trace, b: Trace, gap: Optional[Gap]) -> Iterator[Tuple[str, Generators, Generators]]:
    for number, (ours, theirs) in enumerate(zip(a.stages, b.stages), 1):
        is_last = gap is not None and number == gap.step
        for place, other in paired(ours, theirs).items():
            yield f"since {_moment(ours.events[place], number, a)}", ours.events[place].generators, other.generators
            if is_last and gap and gap.event is not None and place >= gap.event:
                return
        if ours.update and theirs.update:
            yield f"since the end of step {number}", ours.generators, theirs.generators
        if is_last:
            return


def _moment(event: Event, step: int, trace: Trace) -> str:
    what = {EventKind.BATCH: "a batch", EventKind.PASS: f"a call of {event.model}", EventKind.LOSS: "`backward`"}[
        event.kind
    ]
    return f"{what} in step {step}, or just before" if step <= len(trace.steps) else f"{what}, or just before"


def place_of(gap: Gap, trace: Trace) -> str:
    """Such as "at step 2", or "at forward pass 3" for what belongs to no step."""
    if gap.step <= len(trace.steps):
        return f"at step {gap.step}"
    after = f" after step {len(trace.steps)}" if trace.steps else ""
    if gap.event is None:
        return after.strip() or "at the end"
    earlier = sum(event.kind is EventKind.PASS for event in trace.rest.events[: gap.event])
    return f"at forward pass {earlier + 1}{after}"
