"""Every row of docs/contributing/performance.md, in about six minutes.

    python benchmarks/run.py [--scale FACTOR] [NAME...]

A NAME is one of the groups below, or a function in `work/`, such as `attributes`. FACTOR scales the time of each row.
"""

import argparse
import contextlib
import functools
import os
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from pairs import pairs, show

HERE = Path(__file__).resolve().parent
PYTHON = [sys.executable]
RUN = [*PYTHON, "-m", "torchcompat", "run", "--quiet", "--written-for", "1.0"]
# Each function in `work/`, with its row and its seconds.
WORK = {
    "arithmetic.provable": ("arithmetic that syntax proves plain", 2),
    "arithmetic.variables": ("arithmetic on variables of unknown type", 2),
    "arithmetic.items": ("arithmetic on items", 2),
    "arithmetic.attributes": ("arithmetic on attributes", 3),
    "arithmetic.calls": ("arithmetic on results of calls", 2),
    "arithmetic.edit_distance": ("an edit distance", 6),
    "arithmetic.text": ("`+=` on text, 8,000 parts", 2),
    "arithmetic.ten_times_the_text": ("the same with 80,000", 2),
    "arithmetic.lists": ("`+=` on a list", 2),
    "arithmetic.byte_strings": ("`+=` on bytes", 2),
    "arithmetic.list_methods": ("`list.append`", 2),
    "tensors.rnn_cell": ("an RNN cell on small tensors", 4),
    "tensors.beam_search": ("a beam search on small tensors", 4),
    "tensors.tied_beams": ("the same with equal beams, so that `topk` always ties", 2),
    "tensors.max_of_few": ("`max(dim)` of 40 values", 2),
    "tensors.max_of_many": ("`max(dim)` of a million", 2),
    "tensors.max_with_ties": ("the same with ties", 2),
    "tensors.training": ("a small conv net's training, 20 steps", 45),
    "tensors.traced": ("the same with `--trace`, against `run` without it", 24),
}
PROCESSES = 3  # of each side, since where a process's memory happens to lie moves its speed by a percent or two
TIMED = "import time{}\nbegan = time.process_time()\nimport {}\nprint(time.process_time() - began)"
CHILD = """
import os, subprocess, sys
usage = os.wait4(subprocess.Popen([sys.executable, "empty.py"]).pid, 0)[2]
print(usage.ru_utime + usage.ru_stime)
"""


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def whole(*command):
    """A process's processor time and peak memory."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss


def printed(*command):
    return float(subprocess.check_output(command))


def warm_pairs(ours, theirs, seconds):
    ours(), theirs()
    return pairs(ours, theirs, seconds)


def both(measure, script):
    return functools.partial(measure, *RUN, script), functools.partial(measure, *PYTHON, script)


def start_up(scale):
    write("start/empty.py", "")
    times = warm_pairs(*both(whole, "start/empty.py"), 12 * scale)
    show("start-up on an empty script", [1000 * (a[0] - b[0]) for a, b in times], "{:.0f}", " ms more")
    write("start/parent.py", CHILD.replace("empty.py", "start/empty.py"))
    times = warm_pairs(*both(printed, "start/parent.py"), 12 * scale)
    show("the same in a child process", [1000 * (a - b) for a, b in times], "{:.0f}", " ms more")


def second_import(scale):
    text = (HERE / "work" / "tensors.py").read_text()
    text = text[text.index("def rnn_cell") : text.index("\n\n@functools")]
    text += (HERE / "work" / "arithmetic.py").read_text().replace(" * 100_000", "")
    names = [f"part{number}" for number in range(100)]
    for name in names:
        write(f"import/large/{name}.py", text * round(300 / text.count("\n")))
    write("import/large/__init__.py", f"from . import {', '.join(names)}")
    write("import/main.py", TIMED.format("", "large"))
    times = warm_pairs(*both(printed, "import/main.py"), 15 * scale)
    show("importing 30,000 lines a second time", [a / b for a, b in times])


def large_file(scale):
    def first_run(script):
        with open(script, "a") as file:
            file.write("#\n")  # or the cache would have it
        return whole(*RUN, script)

    function = "def f{0}(x, y):\n    return x[0] / {0} + y.view(-1) * x.a - {0}\n"
    for lines, seconds in ((50_000, 25), (12_500, 8)):
        script = f"large{lines}/main.py"
        write(script, "".join(map(function.format, range(lines // 2))))
        runs = pairs(functools.partial(first_run, script), functools.partial(whole, *PYTHON, script), seconds * scale)
        show(f"the first run of {lines:,} lines of arithmetic in one file", [a[0] / b[0] for a, b in runs])
        show("its peak memory", [a[1] / b[1] for a, b in runs])


@contextlib.contextmanager
def serving(*command):
    """A function that has one process do some work, and returns how long that took."""
    pipe = subprocess.PIPE
    with subprocess.Popen([*command, "work/serve.py"], stdin=pipe, stdout=pipe, text=True) as process:

        def ask(work):
            print(work, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield ask


def loops(scale, chosen=tuple(WORK)):
    ratios = {work: [] for work in chosen}
    for _ in range(PROCESSES):
        with serving(*RUN) as ours, serving(*PYTHON) as theirs, serving(*RUN, "--trace", "trace.jsonl") as traced:
            for work in chosen:
                asks, name = (
                    ((traced, ours), "tensors.training") if work == "tensors.traced" else ((ours, theirs), work)
                )
                times = warm_pairs(*(functools.partial(ask, name) for ask in asks), WORK[work][1] * scale / PROCESSES)
                ratios[work] += [a / b for a, b in times]
    for work in chosen:
        show(WORK[work][0], ratios[work], "{:.3f}" if WORK[work][1] > 20 else "{:.2f}")


def check(scale):
    lines = 0
    for number, path in enumerate(sorted(Path(find_spec("torchvision").origin).parent.rglob("*.py"))):
        if lines < 40_000:
            lines += path.read_bytes().count(b"\n")
            write(f"sample/{number}_{path.name}", path.read_text())
    for copy in range(5):
        shutil.copytree("sample", f"copies/{copy}")
    with serving(*PYTHON) as ask:
        times = warm_pairs(lambda: ask("checking.check"), lambda: ask("checking.parse_and_walk"), 18 * scale)
    show(f"`check` on {lines:,} lines of torchvision, against `ast.parse` and a walk", [a / b for a, b in times])
    small, large = (whole(*PYTHON, "work/checking.py", folder) for folder in ("sample", "copies"))
    show("`check` on five times the lines, against those", [large[0] / small[0]])
    show("its peak memory", [large[1] / small[1]])


def loaders(scale):
    write("loader.py", TIMED.format(", torch", "torchcompat.dataloader"))
    times = [1000 * printed(*PYTHON, "loader.py") for _ in range(3)]
    show("`import torchcompat.dataloader` after torch", times, "{:.0f}", " ms")
    subprocess.run([*PYTHON, str(HERE / "loaders.py"), "--seconds", str(30 * scale)], check=True)


def main():
    groups = {group.__name__: group for group in (loops, start_up, second_import, large_file, check, loaders)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=list(groups), metavar="NAME", help=", ".join(groups))
    parser.add_argument("--scale", type=float, default=1, metavar="FACTOR")
    options = parser.parse_args()
    functions = {work.partition(".")[2]: work for work in WORK}
    for name in set(options.names).difference(groups, functions):
        parser.error(f"there is no benchmark {name!r}")

    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(HERE / "work", Path(scratch, "work"))
        os.chdir(scratch)
        os.environ["TORCHCOMPAT_CACHE"] = os.path.join(scratch, "cache")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        print("| Work | Result | Pairs |\n|---|---|---|", flush=True)
        chosen = [functions[name] for name in options.names if name in functions]
        if chosen:
            loops(options.scale, chosen)
        for name in options.names:
            if name in groups:
                groups[name](options.scale)


if __name__ == "__main__":
    main()
