"""Reading a trace. Whatever an earlier release wrote must open here."""

import json
from typing import Any, Dict, Iterator, List, NamedTuple, Optional, Tuple

from torchcompat.errors import UsageError
from torchcompat.trace.writer import FORMAT, FORMAT_VERSION
from torchcompat.versions import release


class Sketch(NamedTuple):
    identity: Tuple[Any, ...]  # what must be equal: the shape, the count of gaps, a checksum
    numbers: Tuple[float, ...]  # the norm, then the projections
    exact: bool  # integers, which no rounding excuses


class Step(NamedTuple):
    optimizer: int
    weights: Optional[List[Sketch]]  # at an optimizer's first step
    batch_count: int
    batches: List[List[Sketch]]
    rates: List[float]
    losses: List[float]
    gradient_norm: float
    update_norm: float
    parameter_norm: float
    moved_idle: int
    shims: List[str]  # those that first took effect in this step


class Trace(NamedTuple):
    path: str
    seed: Optional[int]
    written_for: Optional[str]
    shims: List[str]
    versions: Dict[str, str]
    exposed: List[str]  # the silent changes that show in the project's source
    steps: List[Step]


def read(path: str) -> Trace:
    try:
        with open(path, encoding="utf-8-sig") as file:
            return _parse(path, enumerate(file, 1))
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not a trace: it is not UTF-8 text") from None


def _parse(path: str, lines: Iterator[Tuple[int, str]]) -> Trace:
    trace = _header(path, next(lines, (0, ""))[1])
    weights = None
    for number, line in lines:
        try:
            record: Any = json.loads(line) if line.strip() else {"event": None}
            if record["event"] == "start":
                trace.versions.update({name: text for name, text in record["versions"].items() if release(text)})
                trace.exposed.extend(map(str, record.get("exposed", ())))
            elif record["event"] == "optimizer":
                weights = [_sketch(part) for part in record["weights"]]
            elif record["event"] == "step":
                if record["step"] != len(trace.steps) + 1:
                    raise UsageError(f"{path}:{number}: step {record['step']} follows step {len(trace.steps)}")
                trace.steps.append(_step(record, weights))
                weights = None
        except UsageError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError):
            if line.endswith("\n"):  # else the run was killed while writing it
                raise UsageError(f"{path}:{number}: this line of the trace is damaged") from None
    return trace


def _header(path: str, line: str) -> Trace:
    try:
        header = json.loads(line)
        if header["format"] == FORMAT:
            if header["version"] > FORMAT_VERSION:
                raise UsageError(f"{path} has trace format {header['version']}, which needs a later torchcompat")
            return Trace(path, header["seed"], header["written_for"], list(map(str, header["shims"])), {}, [], [])
    except UsageError:
        raise
    except (ValueError, KeyError, TypeError):
        pass
    raise UsageError(f"{path} is not a trace of `torchcompat run --trace`{'' if line else ': the file is empty'}")


def _step(record: Dict[str, Any], weights: Optional[List[Sketch]]) -> Step:
    return Step(
        optimizer=int(record["optimizer"]),
        weights=weights,
        batch_count=int(record["batch_count"]),
        batches=[[_sketch(part) for part in batch] for batch in record["batches"]],
        rates=[float(rate) for rate in record["rates"] if rate is not None],
        losses=[float(loss) for loss in record["losses"]],
        gradient_norm=float(record["gradient_norm"]),
        update_norm=float(record["update_norm"]),
        parameter_norm=float(record["parameter_norm"]),
        moved_idle=int(record["moved_idle"]),
        shims=list(map(str, record.get("shims", ()))),
    )


def _sketch(part: Dict[str, Any]) -> Sketch:
    if "checksum" in part:
        return Sketch((part["checksum"],), (), True)
    numbers = tuple(map(float, [part["norm"], *part["projections"]]))
    return Sketch((tuple(part["shape"]), part.get("not_finite", 0)), numbers, bool(part.get("exact")))
