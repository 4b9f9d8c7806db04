"""All the results of two runs, side by side."""

import collections
import filecmp
import os
import re
import tempfile
from pathlib import Path
from typing import Counter, Dict, List, NamedTuple, Optional, Sequence, Tuple

from torchcompat.folders import relative
from torchcompat.trace.probe import Note
from torchcompat.trace.probing.output import WORKERS
from torchcompat.verify.results import lines, output
from torchcompat.verify.results.reading import FileContents, read
from torchcompat.verify.results.tolerance import array_difference
from torchcompat.verify.runs import Run

_LAST_LINES = 3


class Mismatch(NamedTuple):
    file: str  # "" for what is printed
    reference: str  # its line; or in words how an array differs
    today: str = ""


class ResultComparison:
    """`again` are the reference's other runs, and `drift` is the largest relative gap that the traces show."""

    def __init__(self, reference: Run, today: Run, again: Sequence[Run], drift: float) -> None:
        self.line_count = 0
        self.files: List[str] = []  # those that were compared
        self.left_out: List[str] = []
        self.differences: List[Mismatch] = []
        self.last: List[Tuple[str, str]] = []  # the last lines with results, as each side has them
        self._most_results = 0  # that one process has printed
        self._runs, self._drift = (reference, today, *again), drift
        # The first process counts. It may start another Python, such as that of `pip list`.
        ours, theirs = (dict(reversed(run.notes[Note.FACT])) for run in (reference, today))
        self._facts = {name: (ours[name], theirs[name]) for name in ours if ours[name] != theirs.get(name, ours[name])}
        self._compare_output()
        self._compare_files()

    def _compare_output(self) -> None:
        printed = [output.printed(run) for run in self._runs]
        for source in sorted({*printed[0], *printed[1]}):
            versions = [each.get(source, []) for each in printed]
            # Workers fetch ahead, further in one release than in another.
            if source == WORKERS and (self._runs[0].stop or len(versions[0]) != len(versions[1])):
                self.left_out += [f"from a worker or a thread: {line.text}" for line in versions[0]]
            else:
                self._compare_lines("", versions)

    def _compare_lines(self, file: str, versions: List[List[lines.Line]], may_be_last: bool = True) -> None:
        pairs, measured, left_out, difference = lines.compare(
            versions[0], versions[1], versions[2:], self._drift, self._facts
        )
        self.line_count += len(pairs) * (not file)
        self.left_out += [f"{file}: {each}" if file else each for each in left_out]
        if difference:
            self.differences.append(Mismatch(file, *difference))
        results = [pair for pair in measured if pair[0].is_own]
        if may_be_last and (not self.last or (not file and len(results) > self._most_results)):
            self._most_results, measured = len(results), results or measured
            own = [pair for pair in pairs if pair[0].is_own and not file]
            self.last = [(ours.text, theirs.text) for ours, theirs in (measured or own)[-_LAST_LINES:]]

    def _compare_files(self) -> None:
        ours, theirs, *others = written = [_written(run) for run in self._runs]
        plots = set.intersection(*({path for (path,) in run.notes[Note.NO_RESULT]} for run in self._runs[:2]))
        folders = {path for run in self._runs for (path,) in run.notes[Note.NO_RESULT]}
        for key in sorted({*ours, *theirs}):
            real, stored = ours.get(key) or theirs[key]
            name = relative(real)
            if plots & {str(real), str(real.with_suffix(""))} or folders.intersection(map(str, real.parents)):
                self.left_out.append(f"{name}, which a library makes")
            elif key in ours and key in theirs:
                self._compare_file(real, [each[key][1] for each in written if key in each])
            elif (
                self._runs[0].stop
                or real.suffix == ".lock"
                or _is_temporary(real)
                or any((key in each) != (key in ours) for each in others)
            ):
                self.left_out.append(f"{name}, which not every run wrote")
            elif read(stored) is None:
                self.left_out.append(f"{name}, which one side wrote in a format that is not read")
            else:
                self.differences.append(Mismatch(name, f"only {'the reference' if key in ours else 'today'} wrote it"))

    def _compare_file(self, real: Path, paths: List[Path]) -> None:
        name = relative(real)
        if filecmp.cmp(paths[0], paths[1], shallow=False):
            self.files.append(name)
            return
        ours, theirs, *others = map(read, paths)
        if ours is None or theirs is None:
            is_unflushed = not all(path.stat().st_size for path in paths[:2])  # which is of any format
            if (ours or theirs) and not (is_unflushed or self._runs[0].stop):
                self.differences.append(Mismatch(name, "it is damaged on one side, or in another format"))
            self.left_out.append(f"{name}, whose format is not read")
            return
        self.files.append(name)
        versions = [ours, theirs, *filter(None, others)]
        if ours.bits != theirs.bits:
            self.differences.append(Mismatch(name, f"{ours.bits} bits against {theirs.bits}"))
            return
        texts = _appended(real, [each.text for each in versions])
        self._compare_lines(name, list(map(output.logged, self._runs, texts)))
        shared = sorted(ours.values.keys() & theirs.values.keys())
        values = [
            lines.parse((output.without_descriptions(run, f"{key} {each.values.get(key)}"), True) for key in shared)
            for run, each in zip(self._runs, versions)
        ]
        self._compare_lines(name, values, may_be_last=False)
        for key in sorted({*ours.arrays, *ours.values} ^ {*theirs.arrays, *theirs.values}):
            self.left_out.append(f"{name}{key}, which only one side has")
        for key in ours.arrays:
            how = key in theirs.arrays and self._array_difference(key, versions)
            if how:
                self.differences.append(Mismatch(name + key, how))

    def _array_difference(self, key: str, versions: List[FileContents]) -> str:
        ours, theirs, *others = (each.arrays[key] for each in versions if key in each.arrays)
        if versions[0].slack and ours.shape == theirs.shape and abs(1.0 * ours - theirs).mean() <= versions[0].slack:
            return ""
        return array_difference(ours, theirs, others, self._drift, versions[0].is_checkpoint)

    @property
    def difference(self) -> Optional[Mismatch]:
        return self.differences[0] if self.differences else None


def _appended(real: Path, texts: List[str]) -> List[str]:
    """Without what an earlier run left in a log."""
    earlier = read(real) if texts[0] and real.is_file() else None
    start = earlier.text[: earlier.text.rfind("\n") + 1] if earlier else ""
    return [text[len(start) :] for text in texts] if all(text.startswith(start) for text in texts) else texts


def _written(run: Run) -> Dict[Tuple[str, int], Tuple[Path, Path]]:
    """Each file's real and stored path, under a key that leaves out the time in a name."""
    found: Dict[Tuple[str, int], Tuple[Path, Path]] = {}
    counts: Counter[str] = collections.Counter()
    for real, stored in sorted(run.files.items()):
        pattern = _VARYING.sub("#", str(real))
        counts[pattern] += 1
        found[pattern, counts[pattern]] = real, stored
    return found


# Times, dates and decimals, as in run_2019-01-31_10-30-00/epoch_3_loss_0.1234.pt. Files that they alone tell apart
# are paired in their order.
_VARYING = re.compile(r"(?:[A-Z][a-z]{2}[-_ ]?){0,2}\d+(?:[-_:. T]\d+){2,}|\d+\.\d+|\d{6,}(?:[-_]\d+)*")


def _is_temporary(path: Path) -> bool:
    """Whether it is in the temporary folder, and not near a project that lies there."""
    temporary, here = Path(os.path.realpath(tempfile.gettempdir())), Path.cwd().resolve()
    return temporary in path.parents and temporary / path.relative_to(temporary).parts[0] not in (here, *here.parents)
