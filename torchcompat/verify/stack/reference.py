"""The old side: an interpreter with real old torch, and no shim that would make it anything else."""

import os
import shutil
import subprocess
from typing import FrozenSet, Iterable, Optional

from torchcompat.catalog import BREAKS, PYTHON2
from torchcompat.catalog.record import Break, Kind
from torchcompat.errors import UsageError
from torchcompat.verify.stack.releases import OLDEST
from torchcompat.versions import release

# In syntax that any Python reads. Importing torch would take seconds.
_CHECK = """
import sys
if sys.version_info < (3, 7):
    sys.exit("it is Python %d.%d, and 3.7 or later is needed" % sys.version_info[:2])
import importlib.util
sys.path[:] = filter(None, sys.path)
if not importlib.util.find_spec("torch"):
    sys.exit("it has no torch")
print("ready")
"""


def checked_interpreter(name: str) -> str:
    """The full path of the Python that `--reference` names, by itself or by its environment's folder."""
    inside = [os.path.join(name, *parts) for parts in (("bin", "python"), ("Scripts", "python.exe"), ("python.exe",))]
    found = next(filter(None, map(shutil.which, [name, *inside])), None)
    if not found:
        raise UsageError(f"--reference {name}: there is no such interpreter")
    try:
        done = subprocess.run([found, "-c", _CHECK], stdin=subprocess.DEVNULL, capture_output=True)
    except OSError as error:
        raise UsageError(f"--reference {name}: {error.strerror}") from None
    if done.stdout.split()[-1:] != [b"ready"]:
        said = done.stderr.decode(errors="replace").strip().splitlines()
        raise UsageError(f"--reference {name}: {said[-1] if said else 'it is no Python'}")
    return os.path.abspath(found)


def shims_for(
    written_for: Optional[str], todays: FrozenSet[str], turned_off: Iterable[str] = (), oldest: str = OLDEST
) -> FrozenSet[str]:
    """Loud shims stay on: they act only where the reference would crash, and the verdict names those that did.

    Silent ones are on for what changed before `oldest`, the torch that stands in for a release that can't be had.
    So are those for Python 2, which is not run.
    To turn a shim off changes today's side alone.
    """
    usual = todays.union(name for name in turned_off if BREAKS[name].kind in (Kind.SILENT, Kind.LOUD))
    return frozenset(
        name
        for name in usual
        if BREAKS[name].kind is not Kind.SILENT
        or name in PYTHON2
        or (written_for and _changed_between(BREAKS[name], written_for, oldest))
    )


def _changed_between(record: Break, written_for: str, oldest: str) -> bool:
    return release(record.written_from) <= release(written_for) < release(record.torch_since) <= release(oldest)
