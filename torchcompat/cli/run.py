"""`torchcompat run`: turn the shims on, and run a script as `python` would, or a notebook, or any command."""

import argparse
import functools
import os
import sys
from typing import Callable, List, NoReturn, Tuple

from torchcompat import context
from torchcompat.cli import target
from torchcompat.cli.usage import Parser
from torchcompat.runtime.launching import dispatch
from torchcompat.runtime.plan import VARIABLE, Plan
from torchcompat.runtime.planning import Options, make_plan


def main(arguments: List[str]) -> Callable[[], None]:
    """Returns the script, ready to call, since its exceptions are none of the command's business."""
    if context.current.plan:
        _restart_without_shims(arguments)
    plan, program = prepare(arguments)
    return functools.partial(dispatch.run, program.mode, program.words, plan)


def prepare(arguments: List[str]) -> Tuple[Plan, target.Program]:
    parser = _parser()
    own, words = split(arguments, parser)
    options = Options(**vars(parser.parse_args(own)))
    if not words or words == ["-m"]:
        parser.error("name a script or a notebook, a module with -m, or a command after --")
    found = target.find(words, may_be_command=arguments[len(own)] == "--")
    return make_plan(found.start, options), found


def _restart_without_shims(arguments: List[str]) -> NoReturn:
    """This Python was started by another run, whose shims cannot be removed."""
    context.current.plan = None
    os.environ.pop(VARIABLE, None)
    again = [sys.executable, "-m", "torchcompat", "run", *arguments]
    if os.name == "posix":
        os.execv(sys.executable, again)
    from torchcompat.runtime.launching import command

    sys.exit(command.call(again))  # on Windows `execv` returns to our parent at once, with exit code 0


def _parser() -> Parser:
    parser = Parser(
        "torchcompat run",
        usage="%(prog)s [options] (SCRIPT | NOTEBOOK | -m MODULE | -- COMMAND) [ARGS...]",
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


def split(arguments: List[str], parser: argparse.ArgumentParser) -> Tuple[List[str], List[str]]:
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
