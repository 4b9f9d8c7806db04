"""`check`, and the least that any reader of the same files must do."""

import ast
import contextlib
import io
import sys
from pathlib import Path

from torchcompat.cli import main


def parse_and_walk():
    for path in Path("sample").rglob("*.py"):
        for _ in ast.walk(ast.parse(path.read_bytes())):
            pass


def check(folder="sample"):
    with contextlib.redirect_stdout(io.StringIO()):
        main(["check", folder, "--written-for", "0.4"])  # the version with the most rules on


if __name__ == "__main__":
    check(sys.argv[1])
