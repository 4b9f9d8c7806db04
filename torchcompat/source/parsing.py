"""Parsing source that was written for an older Python."""

import ast
import io
from importlib.util import decode_source
from typing import Iterator, Tuple

# Five letters like `async`, so that no column moves. Python would mangle a name with leading underscores.
ASYNC_KEYWORD = "asy0c"
TOOK_ASYNC = ("cuda", "to", "type", "copy_")  # the methods whose `async` is now `non_blocking`


def parse(source: bytes, filename: str, allow_async: bool = True) -> ast.Module:
    """A file's tree. An argument or parameter called `async` comes back named ASYNC_KEYWORD."""
    try:
        return ast.parse(source, filename)
    except SyntaxError:
        if not allow_async or b"async" not in source:
            raise
        text = decode_source(source)
        lines = io.StringIO(text, newline="").readlines()
        places = list(async_names(text))
        if not places:
            raise
    for line, column in places:
        lines[line - 1] = lines[line - 1][:column] + ASYNC_KEYWORD + lines[line - 1][column + len("async") :]
    return ast.parse("".join(lines), filename)


def async_names(text: str) -> Iterator[Tuple[int, int]]:
    """The line and character of each `async` that is used as a name, as was allowed up to Python 3.6."""
    import tokenize  # slow to import, and seldom needed

    pending = None
    try:
        for token in tokenize.generate_tokens(io.StringIO(text, newline=None).readline):
            if token.type in (tokenize.NL, tokenize.COMMENT):
                continue
            if pending and token.string not in ("def", "for", "with"):
                yield pending
            pending = token.start if token.string == "async" else None
    except (tokenize.TokenError, SyntaxError):
        return  # `ast.parse` will raise a clearer error
