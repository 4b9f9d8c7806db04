"""Asking git about a repository that nobody has vouched for."""

import os
from pathlib import Path
from typing import Optional

_PATIENCE = 60  # seconds
# Inside a git hook these describe the hook's repository.
_OF_A_HOOK = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")
# A partial clone fetches what it lacks, by whatever command its configuration names.
_OFFLINE = {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1"}


def ask(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    """What git prints in `folder`, or nothing if there is no repository, no git, or an error.

    A repository's configuration can name programs. Use only plumbing that never reads a file of the working tree:
    `status` and `diff` would run its filters, and `log` its signature checker.
    """
    real = Path(os.path.realpath(folder))
    top = next((above for above in (real, *real.parents) if os.path.exists(above / ".git")), None)
    program = top and _program(top)
    if not program:
        return b""
    import subprocess

    command = [program, "--no-pager", "-c", "core.fsmonitor=", *arguments]
    environment = {**{name: value for name, value in os.environ.items() if name not in _OF_A_HOOK}, **_OFFLINE}
    try:
        done = subprocess.run(command, cwd=real, env=environment, input=given, capture_output=True, timeout=_PATIENCE)
    except (OSError, subprocess.TimeoutExpired):
        return b""
    return b"" if done.returncode else done.stdout


def _program(repository: Path) -> Optional[str]:
    """The full path of git. On Windows, `subprocess` and `shutil.which` would try the working folder first."""
    for folder in filter(os.path.isabs, os.get_exec_path()):
        path = Path(folder, "git.exe" if os.name == "nt" else "git")
        if os.path.isfile(path) and os.access(path, os.X_OK) and repository not in Path(os.path.realpath(path)).parents:
            return str(path)
    return None
