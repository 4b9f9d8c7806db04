"""Reaching a Python that a shell starts as `PYTHONPATH=. python train.py`, which drops our `sitecustomize`.

For as long as the run lasts, a `.pth` file in this environment puts that folder back, in this run's processes alone.
A small process removes the file when the last of them has ended, however it ended. It knows by a pipe that they hold.
"""

import contextlib
import functools
import os
import sys
from typing import Any, List, Optional

from torchcompat.runtime import ending
from torchcompat.runtime.plan import BOOT, VARIABLE, Plan

_LINE = "import os, sys; {id!a} in os.environ.get({variable!a}, '') and sys.path.insert(0, {boot!a})\n"
_REMOVER = """
import os, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
signal.signal(signal.SIGTERM, signal.SIG_IGN)
sys.stdin.read()
os.remove(sys.argv[1])
"""
_SECONDS_TO_END = 0.5  # for processes that got the same signal as we did

_has_tried = False


def drop(plan: Plan) -> None:
    """Do so, unless this process or the one that it was forked from has."""
    global _has_tried
    if _has_tried:
        return
    _has_tried = True
    path = _write(plan)
    if path is None:
        if not plan.quiet and plan.owner == os.getpid():
            cure = "write PYTHONPATH=$PYTHONPATH:DIR in place of PYTHONPATH=DIR"
            cause = "this environment is read-only, so a Python with a PYTHONPATH of its own will lack the shims"
            print(f"torchcompat: {cause}; {cure}", file=sys.stderr)
        return
    import subprocess

    reader, writer = os.pipe()
    remover = subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _REMOVER, path],
        stdin=reader,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=os.sep,
        start_new_session=True,
    )
    os.set_inheritable(writer, True)
    ending.at_end(functools.partial(_lift, plan, path, reader, writer, remover))


def _write(plan: Plan) -> Optional[str]:
    for folder in _site_folders():
        path = os.path.join(folder, f"torchcompat-{plan.id}-{os.urandom(4).hex()}.pth")
        try:
            os.makedirs(folder, exist_ok=True)
            with open(path, "x", encoding="ascii") as file:
                file.write(_LINE.format(id=plan.id, variable=VARIABLE, boot=BOOT))
            return path
        except OSError:
            with contextlib.suppress(OSError):
                os.remove(path)
    return None


def _site_folders() -> List[str]:
    import site

    own = [folder for folder in site.getsitepackages() if folder.endswith("-packages") and os.path.isdir(folder)]
    return [*own, site.getusersitepackages()] if site.ENABLE_USER_SITE else own


def _lift(plan: Plan, path: str, reader: int, writer: int, remover: Any) -> None:
    import select

    with contextlib.suppress(OSError, ValueError):  # the script may have closed every descriptor
        os.close(writer)
        if os.name == "posix":
            if not select.select([reader], [], [], _SECONDS_TO_END)[0]:
                if not plan.quiet and plan.owner == os.getpid():
                    note = "processes of this run go on in the background; the summary lacks what they do from now on"
                    print(f"torchcompat: {note}", file=sys.__stderr__)
                return
            remover.wait()
    with contextlib.suppress(OSError):
        os.remove(path)
