"""argparse as it was before Python 3.14."""

import argparse
import re
from typing import Any

from torchcompat import effects
from torchcompat._typing import Function


def add_argument(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    try:
        return original(self, *args, **kwargs)
    except ValueError as error:
        if "badly formed help" not in str(error):
            raise
    effects.note("argparse-percent")
    return original(self, *args, **{**kwargs, "help": re.sub(r"%%|%(?!\(\w+\))", "%%", kwargs["help"])})


def add_argument_group(original: Function, self: Any, *args: Any, **kwargs: Any) -> Any:
    effects.note("argparse-nested-groups")
    return argparse._ActionsContainer.add_argument_group(self, *args, **kwargs)


def add_exclusive_group(original: Function, self: Any, **kwargs: Any) -> Any:
    effects.note("argparse-nested-groups")
    return argparse._ActionsContainer.add_mutually_exclusive_group(self, **kwargs)
