"""Small projects on disk, and the real command to run them with."""

import os
import subprocess
import sys
import textwrap

import pytest

from tests.zygote import CHECKOUT

RUN = [sys.executable, "-m", "torchcompat", "run"]
OLD = [*RUN, "--written-for", "1.0"]
OLD_FUNCTION = "def old(async=1):\n    return async\n"

needs_posix = pytest.mark.skipif(os.name != "posix", reason="Windows has no such shell, signal or limit")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")


def environment(*search_path):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return {**inherited, "PYTHONPATH": os.pathsep.join(map(str, (CHECKOUT, *search_path)))}


def call(command, cwd, search_path=(), **options):
    command = [str(word) for word in command]
    env = environment(*search_path)
    return subprocess.run(command, cwd=str(cwd), env=env, capture_output=True, text=True, timeout=300, **options)


def printed(run):
    assert run.returncode == 0, run.stderr
    return run.stdout.splitlines()
