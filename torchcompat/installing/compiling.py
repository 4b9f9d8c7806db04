"""Building a project's extensions in place, under the shims."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Callable, Iterator, List, Optional, Sequence

from torchcompat import old_libraries
from torchcompat.extensions import log, scripts
from torchcompat.extensions.keeping import keeping_generated
from torchcompat.folders import cache_folder
from torchcompat.installing.trial import python_path
from torchcompat.runtime.launching.command import search_path


def obstacles(found: Sequence[Path]) -> Iterator[str]:
    """What is seen to be missing before anything is run."""
    if found and _lacks_compiler():
        yield _lacks_compiler()
    if any(scripts.has_source(script, ".cu") for script in found):
        has_toolkit = any(map(os.environ.get, ("CUDA_HOME", "CUDA_PATH"))) or os.path.isdir("/usr/local/cuda")
        if not (has_toolkit or shutil.which("nvcc")):
            yield "there is no nvcc, so only what has a version for the CPU can be built"
        elif not shutil.which("nvidia-smi"):
            yield "there is no GPU, so a setup.py may leave out its CUDA files. Run setup again where there is one"


def _lacks_compiler() -> str:
    name = (os.environ.get("CXX") or "c++").split()[0]
    if sys.platform == "win32" or shutil.which(name, path=search_path()):  # setuptools finds Visual C++ by itself
        return ""
    return f"there is no C++ compiler ({name}). Install one, such as Debian's g++, or name it in CXX"


def build(script: Path, root: Path, written_for: Optional[str], tell: Callable[[str], None]) -> List[log.Outcome]:
    if _lacks_compiler():
        return [log.Outcome("", "", _lacks_compiler())]
    try:
        return _build(script, root, written_for, tell)
    except OSError as error:
        return [log.Outcome("", "", f"cannot write {error.filename}: {error.strerror}")]


def _build(script: Path, root: Path, written_for: Optional[str], tell: Callable[[str], None]) -> List[log.Outcome]:
    # Object files are kept, so that a second time only what has changed is compiled.
    key = sys.prefix, str(old_libraries.installed().get("torch")), str(script)
    work = Path(cache_folder(), "extensions", hashlib.sha256(ascii(key).encode()).hexdigest()[:10]).absolute()
    options = ["--quiet", f"--root={root}", *([f"--written-for={written_for}"] if written_for else [])]
    command = [sys.executable, "-m", "torchcompat", "run", *options, str(script), *scripts.ARGUMENTS, str(work)]
    lines: List[str] = []
    last = ""
    work.mkdir(parents=True, exist_ok=True)
    with keeping_generated(root), subprocess.Popen(
        command,
        cwd=script.parent,
        env={**os.environ, **scripts.ENVIRONMENT, "PYTHONPATH": python_path(), "PATH": search_path()},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    ) as child:
        for line in child.stdout or ():
            lines.append(line)
            step = log.progress(line)
            if step and step.split()[-1:] != last.split()[-1:]:  # ninja repeats a command that failed
                last = step
                tell(step)
    said = "".join(lines)
    (work / "log").write_text(said, "utf-8")
    whole = f"; the whole log is {work / 'log'}"
    return [
        each._replace(cause="" if each.file else each.cause + whole) for each in log.outcomes(said, child.returncode)
    ]
