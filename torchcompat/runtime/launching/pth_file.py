"""Reaching a Python that a shell starts as `PYTHONPATH=. python train.py`, which drops our `sitecustomize`.

While the run lasts, a `.pth` file in this environment puts that folder back, in this run's processes alone. They
inherit a lock on the file. If they are killed, or outlive the first, the next start finds it unlocked and removes it.
"""

import contextlib
import functools
import os
import re
import site
import sys
import time
from typing import Any, List

from torchcompat import context
from torchcompat.runtime import ending
from torchcompat.runtime.plan import BOOT, VARIABLE

_LINE = "import os, sys; {id!a} in os.environ.get({variable!a}, '') and sys.path.insert(0, {boot!a})\n"
_NAME = r"torchcompat-\w+-[0-9a-f]{6}\.pth"
_MAY_SET_PYTHONPATH = r"PYTHONPATH|\b(?:sh|bash|make)\b|get_ipython\(\)\.(?:system|getoutput)"
_SECONDS_TO_END = 0.5  # for processes that got the same signal as we did


def install_for(command: Any) -> None:
    """`command` is about to run: a program's arguments, a shell's line, or a notebook's cell."""
    if re.search(_MAY_SET_PYTHONPATH, str(command)):
        install()


@functools.lru_cache(maxsize=None)
def install() -> None:
    """Once per process and its forks."""
    plan = context.current.plan
    for folder in _site_folders():
        path = os.path.join(folder, f"torchcompat-{plan.id}-{os.urandom(3).hex()}.pth")
        try:
            os.makedirs(folder, exist_ok=True)
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), 0o644)
            os.set_inheritable(descriptor, True)
            with contextlib.suppress(OSError):  # a file system without locks
                _lock(descriptor)
            os.write(descriptor, _LINE.format(id=plan.id, variable=VARIABLE, boot=BOOT).encode() + _signature())
        except OSError:
            with contextlib.suppress(OSError):
                os.remove(path)
        else:
            ending.at_end(functools.partial(_uninstall, path, descriptor))
            return
    cause = "this environment is read-only, so a Python with a PYTHONPATH of its own will lack the shims"
    _tell(f"{cause}; write PYTHONPATH=$PYTHONPATH:DIR in place of PYTHONPATH=DIR")


def remove_abandoned() -> None:
    for folder in filter(os.path.isdir, _site_folders()):
        with contextlib.suppress(OSError):
            for name in filter(re.compile(_NAME).fullmatch, os.listdir(folder)):
                with contextlib.suppress(OSError):
                    _remove_unless_held(os.path.join(folder, name))


def _uninstall(path: str, descriptor: int) -> None:
    with contextlib.suppress(OSError):  # the script may have closed every descriptor
        os.close(descriptor)
    deadline = time.monotonic() + _SECONDS_TO_END
    while time.monotonic() < deadline:
        try:
            return _remove_unless_held(path)
        except BlockingIOError:
            time.sleep(0.02)
        except OSError:  # a file system without locks
            with contextlib.suppress(OSError):
                os.remove(path)
            return None
    return _tell("processes of this run go on in the background; the summary lacks what they do from now on")


def _remove_unless_held(path: str) -> None:
    with open(path, "r+b") as file:
        if not file.read().endswith(_signature()):
            return
        _lock(file.fileno())
    os.remove(path)


def _lock(descriptor: int) -> None:
    if sys.platform != "win32":  # where a file that is open cannot be removed
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _signature() -> bytes:
    """The file's last line. It is written after the lock is taken, and names the host, beyond which locks may fail."""
    return f"# {'Windows' if sys.platform == 'win32' else os.uname().nodename!a}\n".encode()


def _site_folders() -> List[str]:
    own = [folder for folder in site.getsitepackages() if folder.endswith("-packages") and os.path.isdir(folder)]
    return [*own, site.getusersitepackages()] if site.ENABLE_USER_SITE else own


def _tell(text: str) -> None:
    plan = context.current.plan
    if not plan.quiet and plan.owner == os.getpid():
        print(f"torchcompat: {text}", file=sys.stderr)
