"""Turning the shims on, and starting what the user asked for."""

import enum
from typing import List

from torchcompat.runtime.activation import activate
from torchcompat.runtime.launching import script
from torchcompat.runtime.plan import Plan


class Mode(enum.Enum):
    PYTHON = "python"  # the words are Python's arguments
    NOTEBOOK = "notebook"
    COMMAND = "command"


def run(mode: Mode, words: List[str], plan: Plan) -> None:
    plan.export()
    compiler = activate(plan)
    if mode is Mode.COMMAND:
        from torchcompat.runtime.launching import command

        command.run(words, plan)
    elif mode is Mode.NOTEBOOK:
        from torchcompat.runtime.launching import headless

        headless.run(words[0])
    else:
        script.run_as_python(words, compiler)
