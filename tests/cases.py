"""The scripts of matrix/cases, and how their output is compared."""

import math
import re
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from torchcompat.catalog import BREAKS

FOLDER = Path(__file__).resolve().parent.parent / "matrix" / "cases"
TOLERANCE = 2e-4  # cases print four decimals, and releases round differently in the last

_DECIMAL = re.compile(r"(-?\d+\.\d+(?:e[-+]?\d+)?|-?\d+e[-+]\d+)")
_LARGE_IMPORT = re.compile(r"^(import|from) (h5py|imageio|matplotlib|networkx|scipy|skimage)", re.MULTILINE)


class Case(NamedTuple):
    script: Path

    @property
    def id(self):
        return self.script.parent.name

    @property
    def written_for(self):
        return re.match(r"# written for torch (\S+)\n", self.script.read_text("utf-8")).group(1)

    @property
    def flags(self):
        extra = re.search(r"^# run with: (.+)$", self.script.read_text("utf-8"), re.MULTILINE)
        return ["--written-for", self.written_for, *(extra.group(1).split() if extra else ())]

    @property
    def needs_gpu(self):
        return "\n# needs a GPU\n" in self.script.read_text("utf-8")

    @property
    def needs_amd(self):
        return "\n# needs a processor that is not Intel's\n" in self.script.read_text("utf-8")

    @property
    def needs_forks(self):
        text = self.script.read_text("utf-8")
        is_unguarded = re.search(r"num_workers(=|\": )[^0]|\.Process\(|\.Pool\(", text) and "__main__" not in text
        return self.id == "worker-numpy-seed" or (bool(is_unguarded) and self.id != "main-guard")

    @property
    def libraries(self):
        """Those that only tox installs, or that are slow to import."""
        return re.findall(r"^# needs: (\S+)$", self.script.read_text("utf-8"), re.MULTILINE)

    @property
    def expected(self):
        return self.script.with_suffix(".out").read_text("utf-8")

    def copy_to(self, folder):
        """The script, in a project of its own. In the checkout, each run would search all of our files."""
        return Path(
            shutil.copytree(self.script.parent, folder / self.id, copy_function=shutil.copyfile), self.script.name
        )

    def __str__(self):
        return f"{self.id}/{self.script.stem}"


def cases_of(break_id):
    return [Case(script) for script in sorted((FOLDER / break_id).glob("*.py"))]


def parameter(value, cases):
    """A test's parameter, marked slow if one of its cases names libraries, or imports a large one."""
    is_slow = any(case.libraries or _LARGE_IMPORT.search(case.script.read_text("utf-8")) for case in cases)
    is_other = any(BREAKS[case.id].library not in ("torch", "torchvision") for case in cases)
    return pytest.param(
        value, marks=[pytest.mark.slow] * is_slow + [pytest.mark.other_library] * is_other, id=str(value)
    )


def differences(printed, expected):
    """The pairs of lines that differ by more than rounding."""
    printed = [line for line in printed.splitlines() if not line.startswith("[Gloo] ")]  # torch 2.8 to 2.10 chat
    expected = expected.splitlines()
    found = [(ours, theirs) for ours, theirs in zip(printed, expected) if not _agree(ours, theirs)]
    if len(printed) != len(expected):
        found.append((f"{len(printed)} lines", f"{len(expected)} lines"))
    return found


def _agree(ours, theirs):
    ours, theirs = _DECIMAL.split(ours), _DECIMAL.split(theirs)
    return ours[::2] == theirs[::2] and all(
        math.isclose(float(a), float(b), rel_tol=TOLERANCE, abs_tol=TOLERANCE) for a, b in zip(ours[1::2], theirs[1::2])
    )
