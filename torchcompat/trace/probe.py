"""What `verify` asks of a traced run beyond the options of `run`."""

import enum
import json
import os
from typing import Any, Dict, NamedTuple, Optional, Sequence

NOTES = "notes"

_VARIABLE = "TORCHCOMPAT_PROBE"
_FINISHED, _STOPPED = "finished-", "stopped"


class Note(enum.Enum):
    """What a run tells `verify` beside its trace, each with the values that follow it."""

    PRINTED = enum.auto()  # the source, the stream, whether the project wrote it, and the text
    LOGGED = enum.auto()  # the start of a message that a library logged
    DESCRIPTION = enum.auto()  # the `repr` of a library's object, and the name of its class
    FACT = enum.auto()  # a name, and a text that depends on the stack, such as a version
    SEARCH_PATH = enum.auto()  # `sys.path`
    IMPORTED = enum.auto()  # the top-level modules that the project imported from its libraries
    KNOWN_DIFFERENCE = enum.auto()  # a sentence
    LAYER = enum.auto()  # a layer's class, and the library that defines it
    READ = enum.auto()  # a path
    REFUSED = enum.auto()  # a path that the run tried to change
    NO_RESULT = enum.auto()  # the path of a plot, or of a library's folder
    SORTED = enum.auto()  # a file that read a set of strings in sorted order
    STOPPED = enum.auto()  # the stage, its steps, and its passes if it was stopped at one


class Probe(NamedTuple):
    """A run with one records every detail of every step, and sees no GPU.

    A command may start several Pythons in turn. A process's stage is the number that had finished when it began.
    """

    folder: str = ""  # which the run shares with `verify`
    steps: Optional[int] = None  # stop after so many steps
    passes: Optional[int] = None  # stop after exactly so many forward passes
    limited_stage: Optional[int] = None  # the only one to which those two apply
    seconds: Optional[float] = None  # stop once training has taken about so long
    inference_seconds: Optional[float] = None  # and a run that takes no step
    counts_passes: bool = False  # whether `steps` counts forward passes in a run that only infers
    nudge: int = 0  # rounding units by which each weight is moved, and if more than one, each result too
    varies: bool = False  # whether clocks and the use of memory are to differ from those of other runs
    reads_newer_files: bool = False
    writable: Sequence[str] = ()  # if writes are refused: the folders where they are not
    replays: str = ""  # "batches" or "inputs": what is taken from an earlier run, or saved for a later one
    saves_data: bool = False
    stage: int = 0

    def environment(self) -> Dict[str, str]:
        return {_VARIABLE: json.dumps(self._asdict()), "CUDA_VISIBLE_DEVICES": ""}

    def note(self, kind: Note, *values: Any) -> None:
        _append(os.path.join(self.folder, NOTES), json.dumps([kind.name, *values]) + "\n")

    def note_finished(self) -> None:
        _append(os.path.join(self.folder, f"{_FINISHED}{os.getpid()}"), "")

    def note_stopped(self, steps: int, passes: Optional[int]) -> None:
        self.note(Note.STOPPED, self.stage, steps, passes)
        _append(os.path.join(self.folder, _STOPPED), "")


def inherited() -> Optional[Probe]:
    if _VARIABLE not in os.environ:
        return None
    probe = Probe(**json.loads(os.environ[_VARIABLE]))
    probe = probe._replace(stage=sum(name.startswith(_FINISHED) for name in os.listdir(probe.folder)))
    return probe if probe.limited_stage in (None, probe.stage) else probe._replace(steps=None, passes=None)


def end_if_stopped(probe: Probe) -> None:
    """What a command starts after a process that was stopped would work on its unfinished results."""
    if os.path.exists(os.path.join(probe.folder, _STOPPED)):
        os._exit(0)


def _append(path: str, text: str) -> None:
    """In one write, since processes share the file. By descriptor, since a script may replace `open`."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    try:
        os.write(descriptor, text.encode())
    finally:
        os.close(descriptor)


def hide_gpus(torch: Any) -> None:
    """The variable is not enough: many scripts set it themselves, and Apple's GPUs don't heed it."""
    apple = getattr(torch.backends, "mps", None)
    if apple is not None and apple.is_available():
        apple.is_available = lambda: False
    if torch.version.cuda:
        torch._C._cuda_getDeviceCount()  # the driver reads the variable once, so let that be now


def nudge(parameter: Any, units: int) -> None:
    """Move each weight up or down. Equal weights stay equal and whole ones whole, as they do under rounding."""
    _move(parameter.data, units, most=1)


def nudge_result(tensor: Any, units: int) -> None:
    """The same for what a model has computed. Much of that, such as a pixel's place, hardly follows the weights.

    It moves only towards zero, so that a probability stays one.
    """
    owner = tensor if tensor._base is None else tensor._base  # which may be a parameter, or data
    if owner.grad_fn is not None and not tensor.is_sparse and tensor.is_contiguous():
        _move(tensor.data, units, most=0)


def _move(values: Any, units: int, most: int) -> None:
    if str(values.dtype) in ("torch.float32", "torch.float64") and not values.is_sparse:
        wide = values.double()
        signs = ((wide.abs() * 1e9).sin() * units).sign().clamp(max=most) * (wide != wide.round()).double()
        is_single = wide.equal(wide.float().double())  # also weights that were drawn before `.double()`
        moved = wide * (1 + signs * abs(units) * (2.0**-23 if is_single else 2.0**-52))
        values.copy_(moved)
