"""Record what the cases print under plain Python on a real old release.

    tox exec -e torch1.0 -- python matrix/record.py [ID...]
    python matrix/record.py --python /path/to/old/bin/python [ID...]

Only cases whose first line names that release are recorded, and none that fails. "0.4" names 0.4.0 and 0.4.1 alike.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CASES = Path(__file__).resolve().parent / "cases"


def is_written_for(script, version):
    named = re.match(rb"# written for torch (\S+)", script.read_bytes()).group(1).decode().split(".")
    return re.findall(r"\d+", version)[: len(named)] == named


def record(python, scripts):
    """The number of cases that failed."""
    version = subprocess.check_output([python, "-c", "import torch; print(torch.__version__)"]).decode().strip()
    failures = 0
    for script in (script for script in scripts if is_written_for(script, version)):
        name = f"{script.parent.name}/{script.name}"
        with tempfile.TemporaryDirectory() as empty:
            run = subprocess.run([python, "-B", str(script)], cwd=empty, stdout=subprocess.PIPE)
        if run.returncode:
            failures += 1
            print(f"{name} failed", file=sys.stderr)
        else:
            script.with_suffix(".out").write_bytes(run.stdout)
            print(f"{name} recorded on torch {version}")
    return failures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ids", nargs="*", metavar="ID", help="the records whose cases to record (default: all)")
    parser.add_argument("--python", default=sys.executable, help="the old release's interpreter (default: this one)")
    options = parser.parse_args()
    for name in options.ids:
        if not (CASES / name).is_dir():
            parser.error(f"{name} has no folder in {CASES}")
    scripts = [script for name in options.ids or ["*"] for script in sorted(CASES.glob(f"{name}/*.py"))]
    python = shutil.which(options.python) or parser.error(f"{options.python} is not a program")
    return 1 if record(os.path.abspath(python), scripts) else 0


if __name__ == "__main__":
    sys.exit(main())
