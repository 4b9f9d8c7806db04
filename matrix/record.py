"""Record what the cases print under plain Python on a real old release.

    tox exec -e torch1.0 -- python matrix/record.py [ID...]

Only cases whose first line names the installed release are recorded, and none that fails.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import torch

CASES = Path(__file__).resolve().parent / "cases"


def main(ids):
    release = ".".join(torch.__version__.split(".")[:2])
    failures = 0
    for folder in [CASES / name for name in ids] or sorted(CASES.glob("*/")):
        for script in sorted(folder.glob("*.py")):
            if script.read_text("utf-8").splitlines()[0] != f"# written for torch {release}":
                continue
            with tempfile.TemporaryDirectory() as empty:
                run = subprocess.run([sys.executable, "-B", str(script)], cwd=empty, capture_output=True)
            if run.returncode:
                failures += 1
                print(f"{script.relative_to(CASES)} failed:\n{run.stderr.decode()}", file=sys.stderr)
            else:
                script.with_suffix(".out").write_bytes(run.stdout)
                print(f"{script.relative_to(CASES)} recorded on torch {torch.__version__}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
