"""How far apart two traces are in each thing that both have recorded."""

import collections
import enum
import math
import statistics
from typing import Deque, Dict, Iterator, List, NamedTuple, Optional, Sequence, Set, Tuple

from torchcompat.trace.reader import Event, EventKind, Sketch, Step, Trace, Update

ROUNDING = 1e-5  # the most that it does to a number which no long computation led to

_RECENT = 18  # earlier values, of both runs, that tell how large a quantity usually is
_SMALL_TENSOR = 0.1  # a weight is measured against at least this share of the model's usual weight
_SMALL_GRADIENT = 1e-2  # a gradient against at least this share of the whole gradient
_NOISE = 1e-4  # a bias's gradient below this share of the whole, on which the runs disagree, should have been zero
_TINY_LOSS = 5e-3
_LOSS_DIGITS = 5e-7  # a tiny loss is often the difference of two numbers near 1, and has no digits below this
_MOST_EXCUSED = 0.1  # of a relative difference, by either of those two
_REORDERED = 1e-2  # noise of less than this relative size leaves the norm alone too
_LOSSES_OF_FORMAT_1 = 256


class Part(enum.Enum):
    """In the order in which a step produces them."""

    WEIGHTS = "initial weights"
    DATA = "data"
    INPUT = "model's input"
    OUTPUT = "model's output"
    LOSS = "loss"
    GRADIENTS = "gradients"
    RATE = "rate"
    UPDATE = "update"
    BUFFERS = "buffers"


class Gap(NamedTuple):
    step: int  # one more than there are steps, for what follows the last
    part: Part
    size: float  # relative; infinite if the two can't be compared, and NaN if either is no number
    detail: str
    name: str = ""  # of the quantity, the same in each step
    event: Optional[int] = None  # its place among the first trace's events in that step
    is_of_one_tensor: bool = False  # a gradient or parameter by itself, which rounding moves more than their total


class Gaps:
    """Iterate over it once, for a list of gaps for each step that both runs have."""

    def __init__(self, a: Trace, b: Trace) -> None:
        self._a, self._b = a, b
        self._is_rich = min(a.format, b.format) > 1
        self._sizes: Dict[Tuple[Part, str], Deque[float]] = collections.defaultdict(
            lambda: collections.deque(maxlen=_RECENT)
        )
        self._step = 0
        self._slack = 0.0  # how far the noisy biases are apart
        self.noisy: Set[str] = set()  # biases that only rounding moves, as one before BatchNorm under Adam
        self._sound: Set[str] = set()  # biases whose gradient has shown itself to be more than rounding
        self.unmatched: Set[str] = set()  # tensors that only one run has

    def __iter__(self) -> Iterator[List[Gap]]:
        for a, b in zip(self._a.stages, self._b.stages):
            self._step += 1
            if (a.update and b.update) or self._is_rich:
                yield list(self._of_step(a, b))

    def _of_step(self, a: Step, b: Step) -> Iterator[Gap]:
        # Unless both runs got equally far, only what both did is compared here, and their length elsewhere.
        is_whole = bool(a.update and b.update) or (not a.update and not b.update and self._end_alike())
        if a.update and b.update and a.update.optimizer != b.update.optimizer:
            yield self._mismatch(Part.UPDATE, f"{_stepper(a.update)} steps against {_stepper(b.update)}")
            return
        if not self._is_rich and a.weights is not None and b.weights is not None:
            yield from self._by_position(Part.WEIGHTS, "parameter", a.weights, b.weights)
        yield from self._of_events(a, b, is_whole)
        if not is_whole:
            return
        if self._is_rich and a.weights is not None and b.weights is not None:
            yield from self._of_tensors(Part.WEIGHTS, "", a.weights, b.weights)
        vague = _small_loss_tolerance([*a.losses, *b.losses])
        yield from (_less(gap, vague) for gap in self._of_gradients(a, b))
        parameters = list(self._of_tensors(Part.UPDATE, "parameter ", a.parameters, b.parameters))
        if a.update and b.update:
            yield from self._of_update(a.update, b.update, vague)
        yield from parameters
        yield from self._of_tensors(Part.BUFFERS, "buffer ", a.buffers, b.buffers)

    def _end_alike(self) -> bool:
        return self._a.ending == self._b.ending and self._a.ending in ("finished", "stopped")

    def _of_events(self, a: Step, b: Step, is_whole: bool) -> Iterator[Gap]:
        pairs = paired(a, b)
        weights = [sketch for event in b.of(EventKind.WEIGHTS) for sketch in event.sketches]
        counts: Dict[EventKind, int] = collections.Counter()
        events = list(enumerate(a.events))
        if self._step == 1:  # the weights were drawn before the first batch, though they are seen after it
            events = [(0, event) for event in a.of(EventKind.WEIGHTS)] + [
                each for each in events if each[1].kind is not EventKind.WEIGHTS
            ]
        for place, ours in events:
            counts[ours.kind] += 1
            if ours.kind is EventKind.WEIGHTS:
                gaps = self._of_tensors(Part.WEIGHTS, "", ours.sketches, weights, notes_unmatched=False)
            elif place not in pairs:
                continue
            elif ours.kind is EventKind.BATCH:
                which = f"batch {counts[ours.kind]} of {a.batch_count}, " if a.batch_count > 1 else ""
                gaps = self._by_position(Part.DATA, f"{which}field", ours.sketches, pairs[place].sketches)
            elif ours.kind is EventKind.PASS:
                gaps = self._of_pass(ours, pairs[place])
            else:
                gaps = self._of_loss(ours.loss, pairs[place].loss, a.update)
            yield from (gap._replace(event=place) for gap in gaps)
        most = math.inf if self._is_rich else _LOSSES_OF_FORMAT_1
        for part, what, one, other in (
            (Part.DATA, "batches", a.batch_count, b.batch_count),
            (
                Part.OUTPUT,
                "forward passes",
                len(a.of(EventKind.PASS)) * self._is_rich,
                len(b.of(EventKind.PASS)) * self._is_rich,
            ),
            (Part.LOSS, "losses", min(len(a.losses), most), min(len(b.losses), most)),
        ):
            if is_whole and one != other:
                yield self._mismatch(part, f"{one} against {other} {what}")

    def _of_pass(self, a: Event, b: Event) -> Iterator[Gap]:
        if a.is_training != b.is_training or _class_of(a) != _class_of(b):
            yield self._mismatch(Part.OUTPUT, f"{_call(a)} against {_call(b)}")
            return
        for part, word, ours, theirs in (
            (Part.INPUT, "argument", a.inputs, b.inputs),
            (Part.OUTPUT, "output", a.sketches, b.sketches),
        ):
            for one, other in self._matched(ours, theirs, f"{word} of {a.model}"):
                name = f"{word}{one.name} of {_call(a)}"
                if one.not_finite == other.not_finite == _elements(one) > 0:
                    yield Gap(self._step, part, math.nan, f"{name}: no value is finite", name)
                    continue
                gap = self._of_sketch(part, name, one, other, self._usual(part, name, one, other))
                # In evaluation BatchNorm no longer takes out what noise has put into the biases before it.
                yield gap if a.is_training else _less(gap, min(self._slack, _MOST_EXCUSED))

    def _of_loss(self, x: float, y: float, update: Optional[Update]) -> Iterator[Gap]:
        gap = self._of_number(Part.LOSS, "loss", x, y, update)
        yield _less(gap, _small_loss_tolerance([x, y]))

    def _of_gradients(self, a: Step, b: Step) -> Iterator[Gap]:
        ours, theirs = ({sketch.name: sketch for sketch in each.gradients} for each in (a, b))
        shared = {sketch.name for sketch in a.parameters} & {sketch.name for sketch in b.parameters}
        whole = max(_norm(a.gradients), _norm(b.gradients))
        for name, either in {**ours, **theirs}.items():
            none = either._replace(numbers=(0.0, 0.0, 0.0), not_finite=0)  # zeros and no gradient at all are alike
            one, other = ours.get(name, none), theirs.get(name, none)
            if name not in shared:
                continue
            if len(one.shape) == 1 and self._is_noise(one, other, whole):
                self.noisy.add(name)
                continue
            # A bias's gradient is a plain sum. Where its terms cancel, their order shows, which no nudge changes.
            slack = ROUNDING * whole * (len(one.shape) == 1)
            gap = self._of_sketch(Part.GRADIENTS, f"gradient of {name}", one, other, _SMALL_GRADIENT * whole, slack)
            yield gap._replace(is_of_one_tensor=True)
        if a.update and b.update:
            norms = a.update.gradient_norm, b.update.gradient_norm
            yield self._of_number(Part.GRADIENTS, "gradient norm", *norms, a.update)

    def _is_noise(self, a: Sketch, b: Sketch, whole: float) -> bool:
        """Of a bias's gradient. Noise is the same bit for bit or else unrelated, so one that was ever close is none."""
        distance, largest = _distance(a, b), _largest(a, b)
        if 1e-10 * largest < distance < 1e-3 * largest and a.name not in self.noisy:
            self._sound.add(a.name)
        return a.name not in self._sound and 1e-2 * largest < distance < _NOISE * whole

    def _of_update(self, a: Update, b: Update, vague: float) -> Iterator[Gap]:
        if len(a.rates) != len(b.rates):
            yield self._mismatch(Part.RATE, f"{len(a.rates)} against {len(b.rates)} values of the rate")
        for x, y in zip(a.rates, b.rates):
            yield Gap(self._step, Part.RATE, _relative(x, y, 0), f"rate {x:.8g} against {y:.8g}", "rate")
        idle = f"; {a.moved_idle} against {b.moved_idle} parameters moved without a gradient"
        gap = self._of_number(Part.UPDATE, "update norm", a.update_norm, b.update_norm, a, self._slack)
        yield _less(gap, vague)._replace(detail=gap.detail + idle * (a.moved_idle != b.moved_idle))
        yield self._of_number(Part.UPDATE, "parameter norm", a.parameter_norm, b.parameter_norm, a, self._slack)

    def _of_tensors(
        self, part: Part, word: str, ours: List[Sketch], theirs: List[Sketch], notes_unmatched: bool = True
    ) -> Iterator[Gap]:
        pairs = list(self._matched(ours, theirs, "" if notes_unmatched else None))
        reals = [one for one, _ in pairs if not one.exact and _elements(one)]
        sizes = [one.numbers[0] / math.sqrt(_elements(one)) for one in reals if one.numbers[0]]
        usual = _SMALL_TENSOR * statistics.median_low(sizes) if sizes else 0.0
        noise = [_distance(one, other) for one, other in pairs if one.name in self.noisy]
        self._slack = max(self._slack, 3 * math.sqrt(sum(each * each for each in noise)))
        for one, other in pairs:
            if one.name not in self.noisy:
                least, slack = usual * math.sqrt(_elements(one)), self._slack * (part is Part.BUFFERS)
                gap = self._of_sketch(part, word + one.name, one, other, least, slack)
                yield gap._replace(is_of_one_tensor=part is Part.UPDATE)

    def _matched(
        self, ours: Sequence[Sketch], theirs: Sequence[Sketch], owner: Optional[str]
    ) -> Iterator[Tuple[Sketch, Sketch]]:
        """By name, since releases differ in what their own classes hold."""
        by_name = {sketch.name: sketch for sketch in theirs}
        if owner is not None:
            self.unmatched.update(owner or name for name in by_name.keys() ^ {sketch.name for sketch in ours})
        return ((sketch, by_name[sketch.name]) for sketch in ours if sketch.name in by_name)

    def _by_position(self, part: Part, word: str, ours: List[Sketch], theirs: List[Sketch]) -> Iterator[Gap]:
        if len(ours) != len(theirs):
            yield self._mismatch(part, f"{word}s: {len(ours)} against {len(theirs)}")
            return
        for number, (one, other) in enumerate(zip(ours, theirs), 1):
            name = one.name or other.name or f"{number} of {len(ours)}"
            yield self._of_sketch(part, f"{word} {name}", one, other, 0)._replace(name=name)

    def _of_sketch(self, part: Part, name: str, a: Sketch, b: Sketch, least: float, slack: float = 0) -> Gap:
        size, how = difference(a, b, least, slack)
        return Gap(self._step, part, size, f"{name}{how}", name)

    def _of_number(self, part: Part, name: str, x: float, y: float, of: Optional[Update], slack: float = 0) -> Gap:
        key = f"{name} {of.optimizer if of else ''}"
        size = _relative(x, y, self._recent(part, key, abs(x), abs(y)), slack)
        return Gap(self._step, part, size, f"{name} {x:.8g} against {y:.8g}", key)

    def _usual(self, part: Part, name: str, a: Sketch, b: Sketch) -> float:
        return self._recent(part, name, a.numbers[0], b.numbers[0]) if a.numbers and b.numbers else 0

    def _recent(self, part: Part, name: str, *sizes: float) -> float:
        """A loss that crosses zero has no digits to compare there, so its recent size is the measure."""
        earlier = self._sizes[part, name]
        usual = statistics.median_low(earlier) if earlier else 0.0
        earlier.extend(filter(math.isfinite, sizes))
        return usual

    def _mismatch(self, part: Part, detail: str) -> Gap:
        return Gap(self._step, part, math.inf, detail)


def paired(a: Step, b: Step) -> Dict[int, Event]:
    """For the place of each of `a`'s events, the event of `b` that is as many of its kind into the step."""
    others = {kind: iter(b.of(kind)) for kind in (EventKind.BATCH, EventKind.PASS, EventKind.LOSS)}
    found = ((place, next(others[event.kind], None)) for place, event in enumerate(a.events) if event.kind in others)
    return {place: event for place, event in found if event}


def difference(a: Sketch, b: Sketch, least: float = 0, slack: float = 0) -> Tuple[float, str]:
    """Its size, relative to the larger norm or to `least`, and the words that follow the tensor's name."""
    is_shaped_alike = a.shape == b.shape or _elements(a) == _elements(b) == 1
    if not is_shaped_alike or (a.checksum, a.not_finite) != (b.checksum, b.not_finite):
        return math.inf, f": {_outline(a)} against {_outline(b)}"
    if not a.numbers:
        return 0.0, ""
    scale = max(_largest(a, b), least)
    size = max(_relative(x, y, scale, slack) for x, y in zip(a.numbers, b.numbers))
    if not all(map(math.isfinite, a.numbers + b.numbers)):
        size = math.nan
    elif a.exact and b.exact and _distance(a, b) > 1e-10 * _largest(a, b):
        return math.inf, f", {_outline(a)}: other integers"
    elif _relative(a.numbers[0], b.numbers[0], 0) < ROUNDING and size > _REORDERED and _elements(a) > 1:
        return size, f", {_outline(a)}: the same norm in another order"
    return size, f", {_outline(a)}: norm {a.numbers[0]:.8g} against {b.numbers[0]:.8g}"


def _outline(sketch: Sketch) -> str:
    if not sketch.numbers:
        return f"text with checksum {sketch.checksum}"
    return f"shape {list(sketch.shape)}" + (f" with {sketch.not_finite} values not finite" if sketch.not_finite else "")


def _elements(sketch: Sketch) -> float:
    count = 1.0
    for length in sketch.shape:
        count *= max(length, 0)
    return count


def _largest(a: Sketch, b: Sketch) -> float:
    return max(a.numbers[:1] + b.numbers[:1], default=0.0)


def _distance(a: Sketch, b: Sketch) -> float:
    """An estimate of the norm of the tensors' difference."""
    return max((abs(x - y) for x, y in zip(a.numbers, b.numbers)), default=0.0)


def _norm(sketches: List[Sketch]) -> float:
    return math.sqrt(sum(norm * norm for sketch in sketches for norm in sketch.numbers[:1]))


def _relative(x: float, y: float, usual: float, slack: float = 0) -> float:
    if not (math.isfinite(x) and math.isfinite(y)):
        return math.nan
    return 0.0 if abs(x - y) <= slack else (abs(x - y) - slack) / max(abs(x), abs(y), usual)


def _small_loss_tolerance(losses: List[float]) -> float:
    """The relative difference that says nothing, in these losses and in their gradients."""
    size = max(map(abs, losses), default=0.0)
    return min(_MOST_EXCUSED, _LOSS_DIGITS / size) if 0 < size < _TINY_LOSS else 0.0


def _less(gap: Gap, excused: float) -> Gap:
    return gap._replace(size=max(gap.size - excused, 0.0)) if math.isfinite(gap.size) else gap


def _stepper(update: Update) -> str:
    return "the script" if update.optimizer is None else f"optimizer {update.optimizer + 1}"


def _class_of(event: Event) -> str:
    return event.model.partition("#")[0]


def _call(event: Event) -> str:
    return event.model + ("" if event.is_training else " in evaluation")
