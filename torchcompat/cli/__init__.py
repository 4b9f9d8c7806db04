"""The `torchcompat` command. Each subcommand is a module with ``main(arguments) -> exit code``."""

import os
import sys
from importlib import import_module
from typing import List, Optional

from torchcompat import __version__, _gc
from torchcompat.cli.usage import Parser
from torchcompat.errors import UsageError

_COMMANDS = {
    "setup": "install what a project needs, its old frameworks included",
    "run": "run old code unedited, with the behaviour that it was written for",
    "requirements": "list what to install for a project on today's Python",
    "check": "list the breaks in a project without running it",
    "fix": "edit a project so that plain python gives the old results",
    "explain": "explain an error or a shim",
    "verify": "show whether a script gives here what it gave on the real old torch",
    "diff": "compare two traces of `run --trace`",
}


def main(arguments: Optional[List[str]] = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = Parser("torchcompat", epilog="\n".join(f"  {name:14}{job}" for name, job in _COMMANDS.items()))
    parser.add_argument("--version", action="version", version=f"torchcompat {__version__}")
    parser.add_argument("command", choices=list(_COMMANDS))
    try:
        with _gc.starting():
            command = import_module(f"{__name__}.{parser.parse_args(arguments[:1]).command}")
        outcome = command.main(arguments[1:])
        sys.stdout.flush()
    except BrokenPipeError:  # `| head` has seen enough; keep the flush at exit from failing again
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except UsageError as error:
        print(f"torchcompat: {error}", file=sys.stderr)
        return 2
    if callable(outcome):  # the script of `run`, whose exceptions are its own
        outcome()
        return 0
    return int(outcome)
