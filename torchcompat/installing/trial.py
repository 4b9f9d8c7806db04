"""Importing each library once, under the shims that the project's run will have."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, Dict, List, NamedTuple, Optional, Sequence

from torchcompat.folders import OWN_PACKAGE

_LIMIT = 600  # seconds
_SCRIPT = """
import json, sys, traceback

for name in sys.argv[2:]:
    outcome = None
    try:
        exec("from {} import {}".format(*name.split(":")) if ":" in name else "import " + name)
    except BaseException as error:
        files = [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
        outcome = "{}: {}".format(type(error).__name__, error), files
    with open(sys.argv[1], "a") as results:
        print(json.dumps(outcome), file=results)
"""


class Error(NamedTuple):
    text: str
    files: List[str]  # of its traceback


def failures(modules: Sequence[str], roots: Sequence[str], written_for: Optional[str], work: Path) -> Dict[str, Error]:
    """The error of each "module" or "module:name" that has one. They share a process for as long as it lives."""
    folder = work / "trial"
    folder.mkdir(exist_ok=True)
    (folder / "trial_imports.py").write_text(_SCRIPT)
    options = [f"--root={root}" for root in roots] + ([f"--written-for={written_for}"] if written_for else [])
    command = [sys.executable, "-m", "torchcompat", "run", "--quiet", *options, "trial_imports.py", "results"]
    found: Dict[str, Error] = {}
    left = list(modules)
    while left:
        (folder / "results").write_text("")
        ending = f"it did not end in {_LIMIT} seconds"
        with (folder / "log").open("wb") as log, suppress(subprocess.TimeoutExpired):
            code = subprocess.call(
                [*command, *left],
                cwd=folder,
                env={**os.environ, "PYTHONPATH": python_path(), "MPLBACKEND": "Agg"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                timeout=_LIMIT,
            )
            said = (folder / "log").read_text("utf-8", "replace").strip().rpartition("\n")[2]
            ending = f"Python ended with code {code} {said}"
        outcomes: List[Any] = [json.loads(line) for line in (folder / "results").read_text().splitlines()]
        endings: List[Any] = [*outcomes, (ending, [])]
        errors = ((name, error) for name, error in zip(left, endings) if error)
        found.update((name, Error(" ".join(text.split())[:300], files)) for name, (text, files) in errors)
        left = left[len(outcomes) + 1 :]
    return found


def python_path() -> str:
    """With the checkout, if this package is run from one without being installed."""
    folder = os.path.dirname(OWN_PACKAGE[0])
    return os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), "" if folder.endswith("-packages") else folder]))
