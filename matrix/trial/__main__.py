"""How often `torchcompat verify` is right: python -m matrix.trial [--seed N] [--verbose] [SHIM...]

Each program is verified as it is, and again without one shim that it needs. Run this on the newest torch. `verify`
builds the old stacks; only today's runs are forks of a process that has imported torch, to save time.
"""

import argparse
import contextlib
import io
import os
import random
import re
import sys
import tempfile
from pathlib import Path

from matrix.trial.programs import NEEDS, write
from tests.verify import forked
from tests.zygote import Zygote
from torchcompat import cli
from torchcompat.verify.isolation import processes


def verify(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        code = cli.main(["verify", "--quiet", *arguments, "main.py"])
    if code not in (0, 1):
        sys.exit(code)
    return code == 0, printed.getvalue()


def try_program(need, seed, is_verbose):
    """Whether there was a false alarm, a false "same", and the right cause alone."""
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        source, outline = write(need, random.Random(f"{seed} {need}"))
        Path("main.py").write_text(source)
        flags = ["--written-for", need.written_for, "--seed", str(seed)]
        (is_same, faithful), (is_missed, faulty) = verify(*flags), verify(*flags, "--without", need.shim)
        os.chdir(os.path.dirname(folder))
    is_named = re.findall(r"^  ([\w-]+): ", faulty.partition("\nCause")[2], re.MULTILINE) == [need.shim]
    headline = faulty.split("\n\n")[1].splitlines()[0]
    print(f"{need.shim} ({outline}): {'the same' if is_same else 'FALSE ALARM'}; without it: {headline}", flush=True)
    for text, is_right in ((faithful, is_same), (faulty, is_named)):
        if is_verbose or not is_right:
            print(text)
    return not is_same, is_missed, is_named


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true")
    parser.add_argument("shims", nargs="*")
    options = parser.parse_args()
    needs = [need for need in NEEDS if need.shim in options.shims or not options.shims]
    with contextlib.closing(Zygote()) as zygote:
        processes.run = forked.starter(zygote)
        outcomes = [try_program(need, options.seed, options.verbose) for need in needs]
    alarms, misses, named = map(sum, zip(*outcomes))
    print(f'{len(needs)} programs: {alarms} false alarms, {misses} false "same", the shim named in {named}')
    return bool(alarms or misses or named < 0.9 * len(needs))


if __name__ == "__main__":
    sys.exit(main())
