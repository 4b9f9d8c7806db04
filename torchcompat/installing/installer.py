"""pip, or uv where there is no pip."""

import ast
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Dict, List, Optional, Sequence

from torchcompat.errors import UsageError

_MOST_BUILDING = 300  # seconds


class Failure(Exception):
    """What an installer, an index or an archive had to say."""


def is_system_python() -> bool:
    """Whether others depend on this environment. A hosted notebook's machine is thrown away."""
    is_virtual = sys.prefix != sys.base_prefix or hasattr(sys, "real_prefix")
    is_hosted = any(name in os.environ for name in ("COLAB_RELEASE_TAG", "KAGGLE_KERNEL_RUN_TYPE"))
    return not (is_virtual or is_hosted or os.path.isdir(os.path.join(sys.prefix, "conda-meta")))


class Installer:
    """It runs in the empty folder `work`, so that it reads the user's configuration and never the project's."""

    def __init__(self, work: Path) -> None:
        self.work = work
        self._uv = None if find_spec("pip") else _find_uv()
        self._pip = [self._uv, "--color", "never", "pip"] if self._uv else [sys.executable, "-m", "pip"]
        self._target = ["--python", sys.executable] if self._uv else ["--disable-pip-version-check"]

    def configuration(self) -> Dict[str, str]:
        """Such as "index-url" and "cert"."""
        if self._uv:
            return {"index-url": os.environ.get("UV_DEFAULT_INDEX") or os.environ.get("UV_INDEX_URL") or ""}
        entries = re.findall(r"(?m)^(global|install|:env:)\.([\w-]+)=(.*)", self._call([*self._pip, "config", "list"]))
        entries.sort(key=lambda entry: ("global", "install", ":env:").index(entry[0]))
        return {key: ast.literal_eval(value.strip()) for _, key, value in entries}

    def install(self, requirements: Sequence[str], held: Sequence[str]) -> None:
        """With what they need, as far as `held` allows."""
        (self.work / "held.txt").write_text("".join(f"{each}\n" for each in held))
        options = [] if self._uv else ["--prefer-binary"]
        self._call([*self._pip, "install", *self._target, *options, "-c", "held.txt", "--", *requirements])

    def install_wheel(self, wheel: Path, name: str, version: str) -> None:
        """By name, since with a path `pip freeze` would print that."""
        options = ["--no-deps", "--no-index", "--find-links", str(wheel.parent), "--force-reinstall"]
        self._call([*self._pip, "install", *self._target, *options, "--", f"{name}=={version}"])

    def build(self, source: Path) -> Path:
        """The wheel of a source archive."""
        folder = source.with_name(f"{source.name}-built")
        command = [self._uv, "build", "--wheel", "-o"] if self._uv else [*self._pip, "wheel", "--no-deps", "-w"]
        self._call([*command, str(folder), *self._target, str(source)], _MOST_BUILDING)
        return next(folder.glob("*.whl"))

    def _call(self, command: List[str], limit: Optional[int] = None) -> str:
        # The user has been asked. pip's prompt for a password would wait unseen.
        settings = {"PIP_BREAK_SYSTEM_PACKAGES": "1", "UV_BREAK_SYSTEM_PACKAGES": "1", "PIP_NO_INPUT": "1"}
        log = self.work / "log"  # not a pipe, which a compiler would hold open after the limit
        with log.open("wb") as file:
            try:
                code = subprocess.call(
                    command,
                    cwd=self.work,
                    env={**os.environ, **settings},
                    stdin=subprocess.DEVNULL,
                    stdout=file,
                    stderr=subprocess.STDOUT,
                    timeout=limit,
                )
            except subprocess.TimeoutExpired:
                raise Failure(f"it was not built in {limit} seconds") from None
        said = log.read_text("utf-8", "replace")
        if code:
            causes = re.findall(r"(?m)^\W*(\w+Error: .*)", said)
            first = re.search(r"(?ms)^\s*(?:ERROR|error|\u00d7):? (.*)", said)
            raise Failure(" ".join((causes[-1] if causes else first[1] if first else said).split())[:300])
        return said


def _find_uv() -> str:
    found = shutil.which("uv", path=os.path.dirname(sys.executable)) or shutil.which("uv")
    if not found:
        raise UsageError(f"this environment has neither pip nor uv; run `{sys.executable} -m ensurepip`")
    return os.path.abspath(found)
