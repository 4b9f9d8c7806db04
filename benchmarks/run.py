"""What `torchcompat run` costs, as the median and the range of interleaved pairs.

python benchmarks/run.py [ROUNDS [NAME...]]
"""

import contextlib
import functools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PYTHON = [sys.executable]
RUN = [sys.executable, "-m", "torchcompat", "run", "--quiet", "--written-for", "1.0"]
ARITHMETIC = """
    provable variables items attributes calls edit_distance text ten_times_the_text lists list_methods byte_strings
"""
WORK = [*(f"arithmetic.{name}" for name in ARITHMETIC.split()), "tensors.rnn_cell", "tensors.beam_search"]
TIMED = "import time{}\nbegan = time.process_time()\nimport {}\nprint(time.process_time() - began)"


def write_project(folder):
    """A package of 30,000 lines, and the scripts that are timed as whole processes."""
    shutil.copytree(Path(__file__).with_name("work"), folder)
    text = (folder / "tensors.py").read_text().partition("def ")[2]
    text = "def " + text + (folder / "arithmetic.py").read_text().replace(" * 1_000_000", "")
    (folder / "large").mkdir()
    names = [f"part{number}" for number in range(100)]
    for name in names:
        (folder / "large" / f"{name}.py").write_text(text * round(300 / text.count("\n")))
    (folder / "large" / "__init__.py").write_text(f"from . import {', '.join(names)}")
    (folder / "empty.py").write_text("")
    (folder / "project.py").write_text(TIMED.format("", "large"))
    (folder / "loader.py").write_text(TIMED.format(", torch", "torchcompat.dataloader"))


@contextlib.contextmanager
def serving(command, folder):
    """A function that has one process do some work, and returns how long that took."""
    pipe = subprocess.PIPE
    with subprocess.Popen([*command, "serve.py"], cwd=folder, stdin=pipe, stdout=pipe, text=True) as process:

        def ask(work):
            print(work, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield ask


def whole(command, folder):
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True)
    return time.perf_counter() - began


def printed(command, folder):
    return float(subprocess.check_output(command, cwd=folder))


def pairs(ours, theirs, rounds):
    ours(), theirs()  # to fill the caches
    for turn in range(rounds):
        order = -1 if turn % 2 else 1
        yield [measure() for measure in (ours, theirs)[::order]][::order]


def show(label, values, unit):
    print(f"{label}: {statistics.median(values):.2f}{unit} ({min(values):.2f} to {max(values):.2f})", flush=True)


def main(rounds=9, *names):
    rounds = int(rounds)

    def compare(label, measure, ours, theirs):
        if not names or label.rpartition(".")[2] in names:
            times = list(pairs(functools.partial(measure, ours), functools.partial(measure, theirs), rounds))
            if label == "start-up":
                show(label, [1000 * (a - b) for a, b in times], " ms more")
            else:
                show(label, [a / b for a, b in times], "x")

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "project")
        write_project(folder)
        os.environ["TORCHCOMPAT_CACHE"] = os.path.join(scratch, "cache")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        compare("start-up", lambda python: whole([*python, "empty.py"], folder), RUN, PYTHON)
        compare("second-import", lambda python: printed([*python, "project.py"], folder), RUN, PYTHON)
        with serving(RUN, folder) as ours, serving(PYTHON, folder) as theirs:
            for work in [*WORK, "tensors.training"]:
                compare(work, lambda ask, work=work: ask(work), ours, theirs)
            with serving([*RUN, "--trace", "trace.jsonl"], folder) as traced:
                compare("trace", lambda ask: ask("tensors.training"), traced, ours)
        if not names:
            imports = [1000 * printed([*PYTHON, "loader.py"], folder) for _ in range(3)]
            show("import torchcompat.dataloader", imports, " ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
