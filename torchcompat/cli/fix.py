"""`torchcompat fix`: edit a project so that plain python gives the old results."""

import shlex
import sys
from typing import List

from torchcompat.cli.editing import Editing
from torchcompat.cli.usage import Parser
from torchcompat.errors import UsageError
from torchcompat.fixing.evidence import RunReport

_OLDEST_PYTHON = (3, 8)
_OF_A_RUN = ("steps", "to_end", "cpu", "as_gpu", "trust_pickles", "unprotected")


def main(arguments: List[str]) -> int:
    parser = _parser()
    command: List[str] = []
    if "--run" in arguments:
        from torchcompat.cli import run  # slow to import

        position = arguments.index("--run") + 1
        later, command = run.split(arguments[position:], parser)
        arguments = [*arguments[:position], *later]
    options = parser.parse_intermixed_args(arguments)
    if sys.version_info < _OLDEST_PYTHON:
        raise UsageError("fix needs Python 3.8 or later, with or without torch; the code that it writes runs on 3.7")
    if options.run:
        from torchcompat.cli import fix_run

        if options.report:
            parser.error("give --run or --report, not both")
        return fix_run.main(command, options, parser)
    for name in _OF_A_RUN:
        if getattr(options, name):
            parser.error(f"--{name.replace('_', '-')} needs --run")

    editing = Editing(RunReport(options.report) if options.report else None, options.diff)
    editing.edit(options.paths or ["."], options.written_for)
    editing.summarise()
    blind = "that run may not have reached every break" if options.report else "the source shows only some breaks"
    editing.say(f"Not tested: {blind}, so the code may still crash or give other numbers.")
    version = "VERSION" if editing.undecided else options.written_for
    words = [*options.paths, *(["--written-for", version] if version else [])]
    editing.say(" ".join(["Next: torchcompat fix", *map(shlex.quote, words), "--run SCRIPT [ARGS...]"]))
    return 0 if editing.is_complete else 1


def _parser() -> Parser:
    parser = Parser(
        "torchcompat fix",
        usage="%(prog)s [PATH...] [options] [--run (SCRIPT | NOTEBOOK | -m MODULE | -- COMMAND) [ARGS...]]",
        description="Edit a project so that plain python gives the old results.",
        epilog="With --run it exits with 0 if the fixed code agrees with the run under the shims, 3 if it agrees but\n"
        "something is left, and 1 if it differs or that is not shown.",
    )
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders (default: this folder)")
    add("--run", action="store_true", help="run the script briefly, edit what it meets, and test the result")
    add("--written-for", metavar="VERSION", help="the torch that the code was written for")
    add("--report", metavar="FILE", help="also edit the lines where this `run --report` saw a shim act")
    add("--diff", action="store_true", help="print the edits as a patch, and change no file")
    add = parser.add_argument_group("with --run").add_argument
    add("--steps", metavar="N", type=int, help="run N steps, or N passes of inference")
    add("--to-end", action="store_true", help="let the training run to its end")
    add("--cpu", action="store_true", help="run code that is hard-wired to CUDA on the CPU")
    add("--as-gpu", action="store_true", help="--cpu, and the project sees one GPU")
    add("--trust-pickles", action="store_true", help="let the run under the shims load files that can run code")
    add("--unprotected", action="store_true", help="go on where this machine can't protect your files")
    return parser
