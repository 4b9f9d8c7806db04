"""Read-only git queries that are safe in an untrusted repository."""

import io
import os
import re
from pathlib import Path
from typing import Iterator, List, NamedTuple, Optional, Sequence, Tuple

_TIMEOUT = 60  # seconds
# Inside a git hook these describe the hook's repository.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")
# A partial clone fetches what it lacks, by whatever command its configuration names.
_OFFLINE = {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1"}


class Difference(NamedTuple):
    name: str  # the file's path in the last commit
    old: str  # the ids of its two blobs
    new: str


def ask(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    """What git prints in `folder`, or nothing if there is no repository, no git, or an error.

    A repository's configuration can name programs. Use only plumbing that never reads a file of the working tree:
    `status` and `diff` would run its filters, and `log` its signature checker.
    """
    return _run(folder, arguments, given)[0]


def refusal(folder: Path) -> str:
    """Why git does not read this repository, such as that another user owns it."""
    return _run(folder, ["rev-parse"], b"")[1].partition("\n")[0].replace("fatal: ", "")


def contents(folder: Path, objects: Sequence[str]) -> List[bytes]:
    """The bytes of each object, such as "HEAD:./train.py"; empty for one that is missing."""
    names = b"".join(os.fsencode(name.replace("\n", "?") + "\n") for name in objects)
    answers = io.BytesIO(ask(folder, "cat-file", "--batch", given=names) if objects else b"")
    sizes = (answers.readline().rpartition(b" ")[2].strip() for _ in objects)  # or "missing"
    return [answers.read(int(size) + 1)[:-1] if size.isdigit() else b"" for size in sizes]


def changes(folder: Path, tree: str) -> Iterator[Difference]:
    """The Python files and notebooks that differ between a tree and the last commit. Renames are followed."""
    listed = ask(folder, "diff-tree", "-r", "-M", "-z", tree, "HEAD", "--", "*.py", "*.ipynb")
    for old, new, name in re.findall(rb":\d+ \d+ (\w+) (\w+) (?:R\d+\0[^\0]+|[AMT])\0([^\0]+)", listed):
        if old != new:
            yield Difference(os.fsdecode(name), old.decode(), new.decode())


def added_lines(folder: Path, trees: Sequence[str]) -> List[List[str]]:
    """For each tree, the lines of Python files that the tree before it lacked."""
    empty = ask(folder, "hash-object", "-t", "tree", "--stdin").decode().strip()
    pairs = "".join(f"{old} {new}\n" for old, new in zip([empty, *trees], trees))
    options = ["--stdin", "-r", "-U0", "--text", "--no-renames", "--no-ext-diff", "--no-textconv", "--", "*.py"]
    patches = ask(folder, "diff-tree", *options, given=pairs.encode()).decode("utf-8", "replace").replace("\ufeff", "")
    return [re.findall(r"(?m)^\+(.*)", patch) for patch in re.split(r"(?m)^\w{40,} \w{40,}$", patches)[1:]]


def ever_changed(folder: Path, pattern: str, files: Sequence[Path]) -> bool:
    """Whether a commit added or removed, in one of these files, a line that matches the POSIX expression."""
    paths = ["--", *(f":(literal){file}" for file in files)]
    commits = ask(folder, "rev-list", "HEAD", *paths) if files else b""
    options = ["--stdin", "--root", "-r", "--name-only", "--no-ext-diff", "--no-textconv", f"-G{pattern}"]
    return bool(commits and ask(folder, "diff-tree", *options, *paths, given=commits))


def _run(folder: Path, arguments: Sequence[str], given: bytes) -> Tuple[bytes, str]:
    """The output, or else the error."""
    real = Path(os.path.realpath(folder))
    top = next((above for above in (real, *real.parents) if os.path.exists(above / ".git")), None)
    program = top and _program(top)
    if not program:
        return b"", "git is not on PATH"
    import subprocess

    command = [program, "--no-pager", "-c", "core.fsmonitor=", *arguments]
    environment = {**{name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}, **_OFFLINE}
    try:
        done = subprocess.run(command, cwd=real, env=environment, input=given, capture_output=True, timeout=_TIMEOUT)
    except (OSError, subprocess.TimeoutExpired) as error:
        return b"", str(error)
    return (b"", os.fsdecode(done.stderr)) if done.returncode else (done.stdout, "")


def _program(repository: Path) -> Optional[str]:
    """The full path of git. On Windows, `subprocess` and `shutil.which` would try the working folder first."""
    for folder in filter(os.path.isabs, os.get_exec_path()):
        path = Path(folder, "git.exe" if os.name == "nt" else "git")
        if os.path.isfile(path) and os.access(path, os.X_OK) and repository not in Path(os.path.realpath(path)).parents:
            return str(path)
    return None
