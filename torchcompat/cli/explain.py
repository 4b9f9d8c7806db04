"""`torchcompat explain`: what an error or a shim id means."""

import sys
from typing import List

from torchcompat import explaining
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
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
        text = _decode(sys.stdin.buffer.read())
    records = [BREAKS[text.strip()]] if text.strip() in BREAKS else explaining.recognise(text)
    if not records:
        print("This is not known to torchcompat. `torchcompat explain` lists what is.")
        return 1
    print("\n\n\n".join(map(explaining.describe, records)))
    return 0


def _decode(data: bytes) -> str:
    is_from_powershell = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    return data.decode("utf-16" if is_from_powershell else "utf-8-sig", "replace")


def _listing() -> str:
    width = max(map(len, BREAKS))
    records = sorted(BREAKS.values(), key=lambda record: list(Kind).index(record.kind))
    return "\n".join(f"{record.id:{width}}  {record.kind.value:9}  {record.summary}" for record in records)
