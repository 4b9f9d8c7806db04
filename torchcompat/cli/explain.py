"""`torchcompat explain`: what an error or a shim id means."""

import sys
from typing import List

from torchcompat import explaining
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.cli.output import say
from torchcompat.cli.usage import Parser


def main(arguments: List[str]) -> int:
    parser = Parser(
        "torchcompat explain", description="Explain an error or a shim. With no argument, list the catalog."
    )
    parser.add_argument("text", nargs="*", metavar="ID | TEXT | -", help="- reads a traceback from standard input")
    # A pasted traceback may begin with a row of dashes, which is no option.
    is_pasted = any(len(word.split()) > 1 for word in arguments)
    text = " ".join(arguments if is_pasted else parser.parse_args(arguments).text)
    if not arguments:
        print(_listing())
        return 0
    if text == "-":
        text = sys.stdin.buffer.read().decode("utf-8-sig", "replace")
        if not text.strip():
            say("Standard input was empty. A traceback goes to standard error: put `2>&1` before the pipe.")
            return 1
    answer = explaining.describe(BREAKS[text.strip()]) if text.strip() in BREAKS else explaining.explain(text)
    say(answer or "This is not known to torchcompat. `torchcompat explain` lists what is.")
    return 0 if answer else 1


def _listing() -> str:
    width = max(map(len, BREAKS))
    records = sorted(BREAKS.values(), key=lambda record: list(Kind).index(record.kind))
    return "\n".join(f"{record.id:{width}}  {record.kind.value:9}  {record.summary}" for record in records)
