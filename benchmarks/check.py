"""Time `check` against parsing and walking the same files, and see that it scales.

    python benchmarks/check.py [FOLDER]

The files are the first 40,000 lines under FOLDER, by default the installed torchvision, and then ten copies of them.
"""

import ast
import contextlib
import io
import shutil
import statistics
import sys
import tempfile
import time
import tracemalloc
from importlib.util import find_spec
from pathlib import Path
from typing import Callable, List

from torchcompat.cli import main

LINES = 40_000
ROUNDS = 7


def copy_sample(source: Path, target: Path) -> None:
    target.mkdir(parents=True)
    lines = 0
    for number, path in enumerate(sorted(source.rglob("*.py"))):
        shutil.copyfile(path, target / f"{number}_{path.name}")
        lines += path.read_bytes().count(b"\n")
        if lines >= LINES:
            return
    sys.exit(f"{source} has only {lines} lines")


def parse_and_walk(folder: Path) -> None:
    for path in folder.rglob("*.py"):
        for _ in ast.walk(ast.parse(path.read_bytes())):
            pass


def check(folder: Path) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        main(["check", str(folder), "--written-for", "0.4"])  # the version with the most rules on


def seconds(work: Callable[[Path], None], folder: Path) -> float:
    start = time.process_time()
    work(folder)
    return time.process_time() - start


def peak_megabytes(folder: Path) -> float:
    tracemalloc.start()
    check(folder)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure(source: Path, small: Path, large: Path) -> None:
    copy_sample(source, small)
    for copy in range(10):
        shutil.copytree(small, large / str(copy))
    check(small)
    times: List[float] = []
    ratios: List[float] = []
    for _ in range(ROUNDS):
        plain = seconds(parse_and_walk, small)
        times.append(seconds(check, small))
        ratios.append(times[-1] / plain)
    typical = statistics.median(times)
    print(f"check: {typical:.2f} s, {statistics.median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f})")
    print(f"ten times the size: {seconds(check, large) / seconds(parse_and_walk, large):.2f}x")
    print(f"peak memory: {peak_megabytes(small):.1f} MB, and {peak_megabytes(large):.1f} MB at ten times the size")


if __name__ == "__main__":
    spec = find_spec("torchvision")
    if len(sys.argv) < 2 and not (spec and spec.origin):
        sys.exit("name a folder, or install torchvision")
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(str(spec and spec.origin)).parent
    with tempfile.TemporaryDirectory() as scratch:
        measure(folder, Path(scratch, "small"), Path(scratch, "large"))
