"""Compare real old releases with the newest under `torchcompat run`, call by call.

Fails on a difference that the folder `accepted` does not list. docs/contributing/census.md tells more.
"""

import argparse
import os
import pickle
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from matrix.census import acceptance, comparison
from matrix.census.acceptance import INSTALLABLE, RELEASES, Difference

CHECKOUT = Path(__file__).resolve().parents[2]
CACHE = Path.home() / ".cache" / "torchcompat" / "census"
ENVIRONMENTS = Path(os.environ.get("TORCHCOMPAT_TOX_DIR", CACHE.with_name("tox")))
QUICK_SHARE = 0.1
_SCRIPT = "import sys\nfrom matrix.census.new_side import main\nmain(*sys.argv[1:])\n"
_PINS = """
import numpy, PIL, torchvision
for name, module in ("numpy", numpy), ("Pillow", PIL), ("torchvision", torchvision):
    print(f"{name}=={module.__version__}")
"""


def interpreter(name):
    """That of a tox environment, or one that is given by its path."""
    is_path = os.sep in name
    program = Path(name).absolute() if is_path else ENVIRONMENTS / name / "bin" / "python"
    if not program.is_file():
        sys.exit(f"census: {program} is missing" + ("" if is_path else f"; make it with: tox run --notest -e {name}"))
    return program


def release_of(environment):
    version = python(environment, "-c", "import torch; print(torch.__version__)", cwd=CHECKOUT).decode().strip()
    known = (release for release in RELEASES if re.match(rf"{re.escape(release)}(?!\d)", version))
    return next(known, None) or sys.exit(f"census: torch {version} is none of {', '.join(RELEASES)}")


def python(environment, *arguments, cwd):
    program = interpreter(environment)
    variables = {**os.environ, "PYTHONPATH": str(CHECKOUT), "OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}
    variables["TORCHCOMPAT_CACHE"] = os.path.join(cwd, "cache")
    # Memory from this cache would escape the pattern by which the old side finds uninitialised results.
    variables["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=0"
    # The output is of no interest unless the run fails: old kernels print their complaints.
    done = subprocess.run([program, *map(str, arguments)], cwd=cwd, env=variables, capture_output=True)
    if done.returncode:
        sys.exit(f"{done.stderr.decode(errors='replace')[-3000:]}\ncensus: the run on {environment} failed")
    return done.stdout


def take(release, environment, options):
    """The number of valid calls of each name, and each difference with its name."""
    last = CACHE / f"last-{release}.pickle"
    if not options.again:
        taken = compare(release, environment, options)
        last.write_bytes(pickle.dumps(taken))
    elif not last.exists():
        sys.exit(f"census: no run on torch {release} has been made yet")
    counts, differing = pickle.loads(last.read_bytes())
    judged = [(name, call, comparison.compare(call, old, new, release)) for name, call, old, new in differing]
    return counts, [(name, Difference(release, acceptance.one_line(call), text)) for name, call, text in judged if text]


def compare(release, environment, options):
    with tempfile.TemporaryDirectory() as project:
        old, new, script = (Path(project, name) for name in ("old", "new", "main.py"))
        choice = (QUICK_SHARE if options.quick else 1, options.seed, *options.patterns)
        python(environment, "-m", "matrix.census.old_side", CACHE, old, *choice, cwd=project)
        script.write_text(_SCRIPT)
        Path(project, "requirements.txt").write_bytes(python(environment, "-c", _PINS, cwd=project))
        run = ("-m", "torchcompat", "run", "--quiet", "--written-for", release)
        python(options.on, *run, script, release, old, new, cwd=project)
        counts = {name: len(calls) for name, calls in pickle.loads(old.read_bytes()).items()}
        return counts, pickle.loads(new.read_bytes())


def parse_options():
    parser = argparse.ArgumentParser("python -m matrix.census", description=__doc__)
    parser.add_argument(
        "patterns", nargs="*", metavar="NAME", help="such as 'torch.nn.*', or '!*.models.*' to leave out"
    )
    parser.add_argument("--release", action="append", choices=INSTALLABLE, help="may be repeated (default: all)")
    parser.add_argument("--old", action="append", metavar="PYTHON", help="the interpreter of an old release, by path")
    parser.add_argument("--quick", action="store_true", help="a seeded tenth of the names, and no models")
    parser.add_argument("--seed", type=int, default=0, help="which tenth")
    parser.add_argument(
        "--on", default="newest", metavar="ENV", help="the tox environment or interpreter to compare (default: newest)"
    )
    parser.add_argument("--again", action="store_true", help="judge the last run's differences, without new calls")
    parser.add_argument("--unreached", action="store_true", help="print the names for which no valid call was found")
    return parser.parse_args()


def main():
    options = parse_options()
    accepted = acceptance.read()
    differences, total = [], 0
    environments = {release: f"torch{release}" for release in options.release or (() if options.old else INSTALLABLE)}
    environments.update((release_of(path), path) for path in map(os.path.abspath, options.old or ()))
    for release, environment in environments.items():
        calls, found = take(release, environment, options)
        unreached = [name for name in calls if not calls[name]]
        count = sum(calls.values())
        print(
            f"torch {release}: {count} calls of {len(calls) - len(unreached)} names ({len(unreached)} not reached); "
            f"{len(found)} calls of {len({name for name, _ in found})} names differ",
            flush=True,
        )
        if options.unreached:
            print("   ", *unreached)
        differences += [difference for _, difference in found]
        total += count
    if not total:
        sys.exit("census: no call matches those names")
    left, unused = acceptance.sort_out(differences, accepted)
    for line in acceptance.lines_for(left):
        print(line)
    is_whole = not (options.patterns or options.quick or options.again) and options.on == "newest"
    unused = [(place, release) for place, release in unused if is_whole and release in environments]
    for place, release in unused:
        print(f"{place}: this call no longer differs from torch {release}")
    print(f"{len(left)} differences are not accepted")
    return 1 if left or unused else 0


if __name__ == "__main__":
    sys.exit(main())
