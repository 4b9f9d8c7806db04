"""Calling uv and the Pythons of a stack that is being built."""

import os
import re
import shutil
import sys
from pathlib import Path
from typing import Callable, Dict, Sequence

from torchcompat.errors import UsageError
from torchcompat.verify.isolation import processes
from torchcompat.verify.stack.releases import stack_environment

OR_REFERENCE = "or name an interpreter that has the old torch with --reference"

_PROGRESS = 15  # seconds
_MOST_BUILDING = 300  # seconds without a word, after which compiling a source archive is given up


def find_uv() -> str:
    found = shutil.which("uv", path=os.path.dirname(sys.executable)) or shutil.which("uv")
    if not found:
        raise UsageError(f"uv is needed to build the old stack: `pip install uv`, {OR_REFERENCE}")
    return os.path.abspath(found)


class Tools:
    """They run in `draft`, in the cache, so that uv reads the user's configuration and never the project's."""

    def __init__(self, uv: str, draft: Path, python: str, tell: Callable[[str], None]) -> None:
        self._uv, self._draft, self._tell = uv, draft, tell
        self._environment = _environment(python)
        self.said = ""  # by the last one

    def uv(self, *arguments: str) -> bool:
        return self.call(self._uv, "--color", "never", *arguments)

    def call(self, *command: str) -> bool:
        log = self._draft / "log"
        log.write_bytes(b"")
        next_word = [_PROGRESS]

        def watch(seconds: float) -> bool:
            if seconds < next_word[0]:
                return False
            next_word[0] += _PROGRESS
            text = log.read_text("utf-8", "replace")
            self._tell(f"    {seconds:.0f} s: {''.join(text.splitlines()[-1:]).strip()}")
            is_building = len(re.findall(r"(?m)^ *Building ", text)) > len(re.findall(r"(?m)^ *Built ", text))
            return is_building and seconds > _MOST_BUILDING

        code = processes.run(command, self._draft, self._environment, log, watch)
        self.said = log.read_text("utf-8", "replace")
        return code == 0

    @property
    def error(self) -> str:
        """The gist of what the last one said."""
        lines: Sequence[str] = self.said.strip().splitlines()
        start = next((at for at, line in enumerate(lines) if line.lstrip().startswith(("error", "\u00d7"))), -1)
        return " ".join(" ".join(lines[start:]).split())[:300]


def _environment(python: str) -> Dict[str, str]:
    """uv sees only the Pythons that pyenv has selected, though it may have the right one."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    folders = [str(folder) for folder in sorted(pyenv.glob(f"versions/{python}.*/bin"))]
    # A run can't keep the bytecode that it compiles, so the trial imports must.
    kept = {name: value for name, value in os.environ.items() if name not in ("PYTHONDONTWRITEBYTECODE", "PYTHONPATH")}
    return {**kept, **stack_environment(), "PATH": os.pathsep.join([*folders, os.environ.get("PATH", "")])}
