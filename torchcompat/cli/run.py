"""`torchcompat run`: turn the shims on, and run the script as `python` would."""

import argparse
import functools
import os
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Callable, List, Tuple

from torchcompat.cli.usage import Parser
from torchcompat.errors import UsageError
from torchcompat.runtime import activation, script
from torchcompat.runtime.plan import VARIABLE, Plan
from torchcompat.runtime.planning import Options, make_plan


def main(arguments: List[str]) -> Callable[[], None]:
    """Returns the script, ready to call, since its exceptions are none of the command's business."""
    if activation.active:  # started by another run, whose shims can't be taken off again
        del os.environ[VARIABLE]
        os.execv(sys.executable, [sys.executable, "-m", "torchcompat", "run", *arguments])
    plan, command = prepare(arguments)
    plan.export()
    return functools.partial(script.run_as_python, command, activation.activate(plan))


def prepare(arguments: List[str]) -> Tuple[Plan, List[str]]:
    """The plan, and the arguments for Python."""
    parser = _parser()
    own, command = _split(arguments, parser)
    options = Options(**vars(parser.parse_args(own)))
    if not command or command == ["-m"]:
        parser.error("name a script, or a module with -m")
    start = _find_module(command[1]) if command[0] == "-m" else _find_script(command[0])
    if command[0] == "-m" and start == Path.cwd():
        # A launcher such as torch.distributed.run: the project is that of the script which it is to launch.
        start = next((Path(word) for word in command[2:] if word.endswith(".py") and os.path.isfile(word)), start)
    return make_plan(start, options), command


def _parser() -> Parser:
    parser = Parser(
        "torchcompat run",
        usage="%(prog)s [options] (SCRIPT | -m MODULE) [ARGS...]",
        description="Run old code unedited, with the behaviour of the torch that it was written for.",
    )
    add = parser.add_argument
    add("--written-for", metavar="VERSION", help="that torch (default: what the project declares)")
    add("--root", metavar="DIR", dest="roots", action="append", default=[], help="one more folder or package to reach")
    add("--with", metavar="ID", dest="with_", action="append", default=[], help="turn a shim on")
    add("--without", metavar="ID", action="append", default=[], help="turn a shim off")
    add("--cpu", action="store_true", help="run code that is hard-wired to CUDA on the CPU")
    add("--as-gpu", action="store_true", help="--cpu, and the project sees one GPU")
    add("--trust-pickles", action="store_true", help="load files that can run code")
    add("--report", metavar="FILE", help="write the shims that took effect, as JSON")
    add("--quiet", action="store_true", help="print no start-up line, explanation or summary")
    add("--seed", metavar="N", type=int, help="seed Python, numpy, torch and every loader worker")
    add("--trace", metavar="FILE", help="record each optimizer step, for `torchcompat diff`")
    add("--steps", metavar="N", type=int, help="stop after N optimizer steps")
    return parser


def _split(arguments: List[str], parser: argparse.ArgumentParser) -> Tuple[List[str], List[str]]:
    """Ours and the script's. By hand, because argparse would read options meant for the script, and drop `--`."""
    take_a_value = {flag for action in parser._actions if action.nargs != 0 for flag in action.option_strings}
    position = 0
    while position < len(arguments):
        word = arguments[position]
        if word == "--":
            return arguments[:position], arguments[position + 1 :]
        if word.startswith("-m"):
            return arguments[:position], ["-m", *filter(None, [word[2:]]), *arguments[position + 1 :]]
        if not word.startswith("-"):
            break
        position += 2 if word in take_a_value else 1
    return arguments[:position], arguments[position:]


def _find_script(name: str) -> Path:
    path = Path(name)
    if not path.exists():
        hint = "; give the script itself, without `python`" if name.startswith("python") else ""
        raise UsageError(f"no such script: {name}{hint}")
    if path.is_dir() and not (path / "__main__.py").is_file():
        raise UsageError(f"{name} is a folder without a __main__.py")
    return path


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
