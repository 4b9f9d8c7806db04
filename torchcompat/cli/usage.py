"""Argument parsing that fails in one line."""

import argparse
import functools
from typing import Any, NoReturn

from torchcompat.errors import UsageError

# With no width, every start would import shutil and three compressors to ask the terminal.
_formatter = functools.partial(argparse.RawDescriptionHelpFormatter, width=100)


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, **options: Any) -> None:
        # No abbreviations: a flag added later must not change what a stored command means.
        super().__init__(prog, allow_abbrev=False, formatter_class=_formatter, **options)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")
