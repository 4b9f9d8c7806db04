"""What the words after `run` name: Python's arguments, a notebook, or a command."""

import os
import re
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from typing import List, NamedTuple

from torchcompat.errors import UsageError
from torchcompat.runtime.launching.dispatch import Mode
from torchcompat.source.project import find_root, python_files

_PYTHON = (".py", ".pyw", ".pyc", ".zip", ".pyz")
_SHELL = (".sh", ".bash", ".zsh", ".ksh", ".csh", ".slurm", ".sbatch", ".pbs")
_BYTES_LOOKED_AT = 100_000


class Program(NamedTuple):
    mode: Mode
    words: List[str]
    start: Path  # the script, or the folder that stands for it, from which the project is found


def find(words: List[str], may_be_command: bool = False) -> Program:
    name, path = words[0], Path(words[0])
    if name == "-m":
        start = _find_module(words[1])
        return Program(Mode.PYTHON, words, _launched(words[2:]) if start == Path.cwd() else start)
    if path.is_dir() and (path / "__main__.py").is_file():
        return Program(Mode.PYTHON, words, path)
    if not path.exists() or path.is_dir():
        if may_be_command and not name.endswith((*_PYTHON, *_SHELL, ".ipynb")):
            return Program(Mode.COMMAND, [_find_program(name), *words[1:]], _launched(words[1:]))
        if path.is_dir():
            raise UsageError(f"{name} is a folder without a __main__.py")
        hint = "" if os.path.splitext(name)[1] else f"; for a command, write `torchcompat run -- {name} ...`"
        raise UsageError(f"no such script: {name}{hint}")
    if path.suffix.lower() == ".ipynb":
        _check_notebook(words)
        return Program(Mode.NOTEBOOK, words, path)
    if path.suffix in _PYTHON or not path.is_file():  # a pipe can be read only once
        return Program(Mode.PYTHON, words, path)
    return _by_contents(words, may_be_command)


def find_for_any_python(words: List[str]) -> Program:
    """A command that a package has installed is a Python script too, if the caller chooses the interpreter."""
    import shutil

    from torchcompat.runtime.launching.command import search_path

    program = None if os.path.exists(words[0]) else shutil.which(words[0], path=search_path())
    if program is None:
        return find(words)
    return _by_contents([program, *words[1:]], False)._replace(start=_launched(words[1:]))


def _by_contents(words: List[str], may_be_command: bool) -> Program:
    name, path = words[0], Path(words[0])
    try:
        with path.open("rb") as file:
            head = file.read(_BYTES_LOOKED_AT)
    except OSError as error:
        raise UsageError(f"cannot read {name}: {error.strerror}") from None
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise UsageError(f"{name} is saved as UTF-16, which no shell reads; save it as UTF-8")
    interpreter = os.fsdecode(head[2:].partition(b"\n")[0]).split() if head.startswith(b"#!") else []
    is_python = "python" in " ".join(interpreter) if interpreter else _looks_like_python(path, head)
    is_installed_program = may_be_command and interpreter and _is_installed(path)
    if is_python and not is_installed_program:
        return Program(Mode.PYTHON, words, path)
    if is_python or (b"\0" in head and not interpreter) or path.suffix.lower() in (".bat", ".cmd"):
        return Program(Mode.COMMAND, [os.path.abspath(name), *words[1:]], _launched(words))
    if head.startswith(b"\xef\xbb\xbf"):
        raise UsageError(f"{name} begins with a byte order mark, which a shell takes for a command; save it without")
    program, *options = interpreter or [_default_shell(path)]
    is_shell = any(word.endswith("sh") for word in (program, *options))
    if is_shell and os.name == "posix" and re.search(rb"(?m)^(?!#).*\r$", head):
        raise UsageError(f"{name} has Windows line ends, which a shell takes for part of each command; save it with LF")
    if not os.path.exists(program):  # it was written on another system
        program = options.pop(0) if program.endswith("/env") and options else os.path.basename(program)
    return Program(Mode.COMMAND, [_find_program(program), *options, *words], _launched(words))


def _default_shell(script: Path) -> str:
    """For a script with no `#!` line. Bash runs such a script itself; `sh` may be dash, which misreads `{1..3}`."""
    import shutil

    if script.suffix in (".bash", ".zsh", ".ksh", ".csh"):
        return script.suffix[1:]
    own = os.environ.get("SHELL", "")
    return next(filter(shutil.which, [own if os.path.basename(own) == "bash" else "", "bash"]), "sh")


def _looks_like_python(path: Path, head: bytes) -> bool:
    if path.suffix in _SHELL or b"\0" in head:
        return head.startswith(b"PK\3\4")  # Python runs an archive by any name
    import ast

    try:
        return bool(ast.parse(head))
    except SyntaxError:
        return bool(re.search(rb"(?m)^(import \w|from \S+ import |def \w+\()", head))


def _is_installed(program: Path) -> bool:
    return os.path.dirname(os.path.abspath(program)) in [os.path.dirname(sys.executable), *os.get_exec_path()]


def _launched(words: List[str]) -> Path:
    """For a launcher or a shell, the project is that of the script which it is given, or else the working folder's."""
    files = [Path(word) for word in words if os.path.isfile(word)]
    for file in files:
        if file.suffix in (".py", ".ipynb"):
            return file
    for file in files:
        # A job's script may be kept far from the code that it starts.
        if file.suffix in (*_SHELL, ".bat", ".cmd") and any(python_files([find_root(file)])):
            return file
    return Path.cwd()


def _find_program(name: str) -> str:
    import shutil

    from torchcompat.runtime.launching.command import search_path

    found = shutil.which(name, path=search_path())
    if found is None:
        raise UsageError(f"no such command: {name}")
    return name if os.name == "posix" else found  # Windows would not look on our PATH


def _check_notebook(words: List[str]) -> None:
    from importlib.util import find_spec

    from torchcompat.runtime.launching import headless
    from torchcompat.source.notebook import BadNotebook

    if words[1:]:
        raise UsageError(f"a notebook takes no arguments; put options such as {words[1]} before {words[0]}")
    try:
        headless.read(words[0])
    except BadNotebook as error:
        raise UsageError(f"{words[0]}:{error.line}: {error}") from None
    except OSError as error:
        raise UsageError(f"cannot read {words[0]}: {error.strerror}") from None
    if not all(map(find_spec, headless.NEEDS)):
        raise UsageError("running a notebook needs Jupyter: pip install ipykernel nbclient (our extra `notebooks`)")


def _find_module(name: str) -> Path:
    """The module's file if it lies below the working folder, else that folder. Nothing is imported."""
    here = Path.cwd()
    local = here.joinpath(*name.split("."))
    for candidate in (local / "__main__.py", local.parent / f"{local.name}.py"):
        if candidate.is_file():
            return candidate
    from importlib.util import find_spec

    top, *rest = name.split(".")
    spec = top and (PathFinder.find_spec(top, [str(here)]) or find_spec(top))
    for part in rest:
        spec = spec and PathFinder.find_spec(part, list(spec.submodule_search_locations or ()))
    if not spec:
        raise UsageError(f"no module named {name}")
    return here
