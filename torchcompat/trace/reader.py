"""Reading a trace. Whatever an earlier release wrote must open here."""

import enum
import json
from typing import Any, Dict, Iterator, List, NamedTuple, Optional, Tuple

from torchcompat.errors import UsageError
from torchcompat.trace.writer import FORMAT, FORMAT_VERSION
from torchcompat.versions import release

Generators = Optional[Dict[str, str]]  # None where they were not recorded


class Sketch(NamedTuple):
    name: str  # empty in format 1
    shape: Tuple[int, ...]
    numbers: Tuple[float, ...]  # the norm, then the projections; none for text
    exact: bool = False  # integers, which no rounding excuses
    not_finite: int = 0
    checksum: Optional[int] = None  # of text


class EventKind(enum.Enum):
    WEIGHTS = "weights"  # of a model when it is first seen
    BATCH = "batch"
    PASS = "pass"
    LOSS = "loss"


class Layer(NamedTuple):
    name: str
    is_input: bool
    sketches: List[Sketch]


class Event(NamedTuple):
    kind: EventKind
    sketches: List[Sketch]  # the weights, the batch's fields, or the pass's outputs
    generators: Generators  # as they stood afterwards
    loss: float = 0.0
    model: str = ""
    is_training: bool = True
    inputs: Tuple[Sketch, ...] = ()
    layers: Tuple[Layer, ...] = ()


class Update(NamedTuple):
    optimizer: Optional[int]  # None for a step that was written by hand
    rates: List[float]
    gradient_norm: float
    update_norm: float
    parameter_norm: float
    moved_idle: int


class Step:
    """All that happened since the step before."""

    def __init__(self) -> None:
        self.events: List[Event] = []
        self.batch_count = 0  # format 1 counted more batches than it kept
        self.weights: Optional[List[Sketch]] = None  # at an optimizer's first step
        self.update: Optional[Update] = None  # None for what follows the last step
        self.gradients: List[Sketch] = []
        self.parameters: List[Sketch] = []
        self.buffers: List[Sketch] = []
        self.generators: Generators = None
        self.shims: List[str] = []  # those that first took effect

    def of(self, kind: EventKind) -> List[Event]:
        return [event for event in self.events if event.kind is kind]

    @property
    def losses(self) -> List[float]:
        return [event.loss for event in self.of(EventKind.LOSS)]


class Trace:
    def __init__(self, path: str, header: Dict[str, Any]) -> None:
        self.path = path
        self.format = _whole(header["version"])
        self.seed = None if header["seed"] is None else _whole(header["seed"])
        self.written_for = header["written_for"] and str(header["written_for"])
        self.shims = _names(header["shims"])
        self.versions: Dict[str, str] = {}
        self.imported: List[str] = []  # those of these libraries that the run used
        self.exposed: List[str] = []  # the silent changes that show in the project's source
        self.steps: List[Step] = []
        self.rest = Step()  # after the last step, which is all there is of an inference run
        self.ending = "killed" if self.format > 1 else "unknown"  # or finished, stopped, crashed
        self.error = ""
        self.advice: List[str] = []  # for a run that crashed: the likely cause, and last the next step
        self.stopped_at_pass: Optional[int] = None
        self.unrecorded: List[str] = []

    @property
    def stages(self) -> List[Step]:
        return [*self.steps, self.rest]

    @property
    def passes(self) -> List[Event]:
        return [event for stage in self.stages for event in stage.of(EventKind.PASS)]


def read(path: str) -> Trace:
    try:
        with open(path, encoding="utf-8-sig") as file:
            return _parse(path, enumerate(file, 1))
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not a trace: it is not UTF-8 text") from None


_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


def _parse(path: str, lines: Iterator[Tuple[int, str]]) -> Trace:
    trace = _header(path, next(lines, (0, ""))[1])
    for number, line in lines:
        try:
            record: Any = json.loads(line) if line.strip() else {"event": None}
            if record["event"] == "step" and _whole(record["step"]) != len(trace.steps) + 1:
                raise UsageError(f"{path}:{number}: step {record['step']} follows step {len(trace.steps)}")
            _add(record, trace)
        except UsageError:
            raise
        except _DAMAGE:
            if line.endswith("\n"):  # else the run was killed while writing it
                raise UsageError(f"{path}:{number}: this line of the trace is damaged") from None
    return trace


def _header(path: str, line: str) -> Trace:
    try:
        header = json.loads(line)
        if header["format"] == FORMAT:
            if header["version"] > FORMAT_VERSION:
                raise UsageError(f"{path} has trace format {header['version']}, which needs a later torchcompat")
            return Trace(path, header)
    except UsageError:
        raise
    except _DAMAGE:
        pass
    raise UsageError(f"{path} is not a trace of `torchcompat run --trace`{'' if line else ': the file is empty'}")


def _add(record: Dict[str, Any], trace: Trace) -> None:
    kind, stage = record["event"], trace.rest
    stage.shims += _names(record.get("shims", []))
    trace.unrecorded += _names(record.get("unrecorded", []))
    if kind == "start":
        trace.versions.update({name: text for name, text in record["versions"].items() if release(text)})
        trace.imported += _names(record.get("imported", []))
        trace.exposed += _names(record.get("exposed", []))
    elif kind == "optimizer":  # format 1
        stage.weights = _sketches(record["weights"])
    elif kind == "end":
        trace.ending, trace.error = str(record["how"]), str(record.get("error", ""))
        trace.advice = _names(record.get("advice", []))
        trace.stopped_at_pass = _whole(record["passes"]) if "passes" in record else None
    elif kind in ("step", "work"):
        (_add_format_1 if trace.format == 1 else _add_work)(record, stage)
    if kind == "step":
        stage.update = Update(
            None if record["optimizer"] is None else _whole(record["optimizer"]),
            [float(rate) for rate in record.get("rates", []) if rate is not None],
            float(record["gradient_norm"]),
            float(record["update_norm"]),
            float(record["parameter_norm"]),
            _whole(record["moved_idle"]),
        )
        trace.steps.append(stage)
        trace.rest = Step()


def _add_format_1(record: Dict[str, Any], stage: Step) -> None:
    stage.batch_count = _whole(record["batch_count"])
    stage.events += [Event(EventKind.BATCH, _sketches(batch), None) for batch in record["batches"]]
    stage.events += [Event(EventKind.LOSS, [], None, float(loss)) for loss in record["losses"]]


def _add_work(record: Dict[str, Any], stage: Step) -> None:
    for entry in record.get("events", []):
        generators = _generators(entry)
        if "optimizer" in entry:
            stage.weights = _sketches(entry["weights"])
        elif "weights" in entry:
            stage.events.append(Event(EventKind.WEIGHTS, _sketches(entry["weights"]), generators))
        elif "batch" in entry:
            stage.events.append(Event(EventKind.BATCH, _sketches(entry["batch"]), generators))
            stage.batch_count += 1
        elif "loss" in entry:
            stage.events.append(Event(EventKind.LOSS, [], generators, float(entry["loss"])))
        elif "pass" in entry:
            inputs, layers = tuple(_sketches(entry.get("inputs", []))), tuple(map(_layer, entry.get("layers", [])))
            facts = str(entry["pass"]), bool(entry.get("training", True)), inputs, layers
            stage.events.append(Event(EventKind.PASS, _sketches(entry["outputs"]), generators, 0.0, *facts))
    stage.gradients = _sketches(record.get("gradients", [])) or stage.gradients
    stage.parameters, stage.buffers = _sketches(record.get("parameters", [])), _sketches(record.get("buffers", []))
    stage.generators = _generators(record)


def _generators(entry: Dict[str, Any]) -> Generators:
    return dict(entry["generators"]) if "generators" in entry else None


def _layer(entry: Dict[str, Any]) -> Layer:
    return Layer(str(entry["layer"]), "inputs" in entry, _sketches(entry["inputs" if "inputs" in entry else "outputs"]))


def _sketches(parts: List[Dict[str, Any]]) -> List[Sketch]:
    return [_sketch(part) for part in parts]


def _sketch(part: Dict[str, Any]) -> Sketch:
    name = str(part.get("name", ""))
    if "checksum" in part:
        return Sketch(name, (), (), True, 0, _whole(part["checksum"]))
    first, second = part["projections"]
    numbers = float(part["norm"]), float(first), float(second)
    shape = tuple(map(_whole, part["shape"]))
    return Sketch(name, shape, numbers, bool(part.get("exact")), _whole(part.get("not_finite", 0)))


def _whole(number: Any) -> int:
    if type(number) is not int or not -1 <= number < 2**63:
        raise ValueError(number)
    return number


def _names(names: List[str]) -> List[str]:
    return [str(name) for name in names]
