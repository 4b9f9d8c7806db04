"""Runs Python as another user, or on a kernel that refuses some calls: machines.py USER FORBIDDEN ARGUMENTS...

Seccomp makes the calls fail as they do in a container. Nothing of the package is replaced.
"""

import errno
import os
import sys
from pathlib import Path

import torchcompat
from torchcompat.verify.isolation.landlock import refuse_call
from torchcompat.verify.isolation.linux import call

NOBODY = 12345
CALLS = {"namespaces": {"x86_64": 272, "aarch64": 97}, "landlock": {"x86_64": 444, "aarch64": 444}}
_NEW_MOUNTS, _BIND_ALL, _ALL_PRIVATE = 0x20000, 0x5000, 0x44000


def private_mounts():
    call("unshare", _NEW_MOUNTS)
    call("mount", None, "/", None, _ALL_PRIVATE, None)


def become_nobody():
    """Root's home and pytest's folder are closed to others. In this process alone, open ones take their place."""
    private_mounts()
    cwd = os.getcwd()
    needed = [Path(path).resolve() for path in (sys.executable, sys.prefix, torchcompat.__file__, cwd, *sys.path)]
    needed.append(Path(os.environ["TMPDIR"]).resolve())
    folders = sorted({folder for path in needed for folder in (path, *path.parents) if folder.is_dir()})
    for folder in folders:
        if not folder.stat().st_mode & 1:
            entries = {path: os.open(path, os.O_PATH) for path in folders if path.parent == folder}
            call("mount", "tmpfs", str(folder), "tmpfs", 0, "mode=755")
            for path, descriptor in entries.items():
                path.mkdir()
                call("mount", f"/proc/self/fd/{descriptor}", str(path), None, _BIND_ALL, None)
    os.chdir(cwd)
    os.setgroups([NOBODY + 1])
    os.setgid(NOBODY)
    os.setuid(NOBODY)


if __name__ == "__main__":
    user, forbidden, *arguments = sys.argv[1:]
    if "MOUNTED" in os.environ:
        private_mounts()
        call("mount", "tmpfs", os.environ["MOUNTED"], "tmpfs", 0, "size=3m")
        Path(os.environ["MOUNTED"], "mounted.txt").write_text("data")
    if user == "nobody":
        become_nobody()
    for name in forbidden.split():
        refuse_call(CALLS[name][os.uname().machine], errno.EPERM)
    os.execv(sys.executable, [sys.executable, *arguments])
