"""Compare real old releases with the newest under `torchcompat run`, call by call.

Fails on a difference that is neither explained by the catalog nor in accepted.txt. docs/census.md tells more.
"""

import argparse
import collections
import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from matrix.census import acceptance

CHECKOUT = Path(__file__).resolve().parents[2]
CACHE = Path.home() / ".cache" / "torchcompat" / "census"
ENVIRONMENTS = Path(os.environ.get("TORCHCOMPAT_TOX_DIR", CACHE.with_name("tox")))
RELEASES = ("1.0", "1.1", "1.2", "1.4", "1.7")
QUICK_SHARE = 0.1
_SCRIPT = "import sys\nfrom matrix.census.new_side import main\nmain(*sys.argv[1:])\n"
_PINS = """
import numpy, PIL, torchvision
for name, module in ("numpy", numpy), ("Pillow", PIL), ("torchvision", torchvision):
    print(f"{name}=={module.__version__}")
"""


def python(environment, *arguments, cwd):
    program = ENVIRONMENTS / environment / "bin" / "python"
    if not program.exists():
        sys.exit(f"census: {program} is missing; make it with: tox run --notest -e {environment}")
    variables = {**os.environ, "PYTHONPATH": str(CHECKOUT), "OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}
    variables["TORCHCOMPAT_CACHE"] = os.path.join(cwd, "cache")
    # Memory from this cache would escape the pattern by which the old side finds uninitialised results.
    variables["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=0"
    # The output is of no interest unless the run fails: old kernels print their complaints.
    done = subprocess.run([program, *map(str, arguments)], cwd=cwd, env=variables, capture_output=True)
    if done.returncode:
        sys.exit(f"{done.stderr.decode(errors='replace')[-3000:]}\ncensus: the run on {environment} failed")
    return done.stdout


def take(release, options):
    """The number of valid calls of each name, and the differences."""
    last = CACHE / f"last-{release}.pickle"
    if not options.again:
        taken = compare(release, options)
        last.write_bytes(pickle.dumps(taken))
    elif not last.exists():
        sys.exit(f"census: no run on torch {release} has been made yet")
    counts, differences = pickle.loads(last.read_bytes())
    return counts, [acceptance.Difference(*one) for one in differences]


def compare(release, options):
    with tempfile.TemporaryDirectory() as project:
        old, new, script = (Path(project, name) for name in ("old", "new", "main.py"))
        choice = (QUICK_SHARE if options.quick else 1, options.seed, *options.patterns)
        python(f"torch{release}", "-m", "matrix.census.old_side", CACHE, old, *choice, cwd=project)
        script.write_text(_SCRIPT)
        Path(project, "requirements.txt").write_bytes(python(f"torch{release}", "-c", _PINS, cwd=project))
        run = ("-m", "torchcompat", "run", "--quiet", "--written-for", release)
        python(options.on, *run, script, release, old, new, cwd=project)
        counts = {name: len(calls) for name, calls in pickle.loads(old.read_bytes()).items()}
        return counts, pickle.loads(new.read_bytes())


def show(differences, most):
    groups = collections.defaultdict(lambda: collections.defaultdict(list))
    for difference in differences:
        groups[difference.name, difference.aspect][difference.call].append(difference)
    for (name, aspect), calls in sorted(groups.items()):
        print(f"{name}: {aspect}, in {len(calls)} calls")
        for call, found in list(calls.items())[:most]:
            print(f"    {'; '.join(call.splitlines())}  [{' '.join(one.release for one in found)}]  {found[0].detail}")


def parse_options():
    parser = argparse.ArgumentParser("python -m matrix.census", description=__doc__)
    parser.add_argument(
        "patterns", nargs="*", metavar="NAME", help="such as 'torch.nn.*', or '!*.models.*' to leave out"
    )
    parser.add_argument("--release", action="append", choices=RELEASES, help="may be repeated (default: all)")
    parser.add_argument("--quick", action="store_true", help="a seeded tenth of the names, and no models")
    parser.add_argument("--seed", type=int, default=0, help="which tenth")
    parser.add_argument(
        "--on", default="newest", metavar="ENV", help="the tox environment to compare (default: newest)"
    )
    parser.add_argument("--again", action="store_true", help="judge the last run's differences, without new calls")
    parser.add_argument("--show", type=int, default=3, metavar="N", help="calls to print for each difference")
    parser.add_argument("--accepted", action="store_true", help="also print the differences that are accepted")
    parser.add_argument("--unreached", action="store_true", help="print the names for which no valid call was found")
    return parser.parse_args()


def main():
    options = parse_options()
    lines = acceptance.parse(acceptance.FILE.read_text("utf-8"))
    differences, total = [], 0
    for release in options.release or RELEASES:
        calls, found = take(release, options)
        unreached = [name for name in calls if not calls[name]]
        count = sum(calls.values())
        print(
            f"torch {release}: {count} calls of {len(calls) - len(unreached)} names ({len(unreached)} not reached); "
            f"{len(found)} calls of {len({one.name for one in found})} names differ",
            flush=True,
        )
        if options.unreached:
            print("   ", *unreached)
        differences += found
        total += count
    if not total:
        sys.exit("census: no call matches those names")
    left, unused = acceptance.sort_out(differences, lines)
    show(differences if options.accepted else left, options.show)
    is_whole = not (options.patterns or options.release or options.quick or options.again) and options.on == "newest"
    for line in unused if is_whole else ():
        print(f"{acceptance.FILE.name}:{line.number}: this line accepts nothing any more")
    print(f"{len(left)} differences are not accepted")
    return 1 if left or (is_whole and unused) else 0


if __name__ == "__main__":
    sys.exit(main())
