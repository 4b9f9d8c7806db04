"""Printing for people."""

import sys
from typing import Optional, TextIO


def say(text: str, stream: Optional[TextIO] = None) -> None:
    """Print a line, with escapes for what the terminal's encoding lacks, such as a file's name."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream)


def count(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"
