"""From a file's bytes to its text and tree, or to the reason why not."""

import ast
import io
import re
import sys
import tokenize
import warnings
from pathlib import Path
from typing import Iterator, List, NamedTuple, Optional, Sequence, Tuple

from torchcompat.source import magics, notebook
from torchcompat.source.parsing import parse
from torchcompat.source.python2 import futures, is_converted, line_of_python3
from torchcompat.source.scopes import MAX_DEPTH, Scopes

MAX_BYTES = 8_000_000

_TOO_DEEP = f"nested too deeply (the limit is {MAX_DEPTH} levels, or Python's own on brackets and blocks)"
_CHAINING = "+-*/%&|^@<>.(["
_SAFE_CHAIN = 20_000
_PYTHON_2 = re.compile(
    r"""(^|:)\s*(print|exec)\s+[\w"'>]|^\s*except\s.*,\s*\w+\s*:|^\s*raise\s+[\w.]+\s*,"""
    r"""|<>|`.+`|\bur["']|\b\d+L\b|(?<![\w.])0\d+\b|\blambda\s*\("""
)


class Place(NamedTuple):
    """A line as a person counts it: in a notebook, within its cell."""

    cell: Optional[int]
    line: int

    def __str__(self) -> str:
        return f"cell {self.cell}:{self.line}" if self.cell else str(self.line)


class Unreadable(Exception):
    """A file, or a notebook's cell, that can't be read as Python source."""

    def __init__(self, line: int, cause: str, cell: Optional[int] = None) -> None:
        super().__init__(line, cause)
        self.line = line
        self.cause = cause
        self.place = Place(cell, line)


class Source:
    """One file, decoded and parsed. Its lines keep their endings."""

    faults: Sequence[Unreadable] = ()  # the cells of a notebook that were left out
    commands: Sequence[Tuple[Place, str]] = ()  # its magics and shell lines, such as "!pip install torch==0.4.1"
    programs: Sequence[int] = ()  # its cells that are files of their own, as under `%%writefile model.py`
    first_translated = 0  # the first line whose syntax was Python 2's; `data` and `text` then hold the translation

    def __init__(self, data: bytes) -> None:
        if len(data) > MAX_BYTES:
            raise Unreadable(1, f"larger than the limit of {MAX_BYTES // 1_000_000} MB")
        self.data = self.written = data
        self.encoding = _encoding(data)
        self.text = _decode(data, self.encoding)
        self.lines: List[str] = io.StringIO(self.text, newline="").readlines()
        try:
            self.scopes = Scopes(self._parse())
        except (RecursionError, MemoryError):  # the second is how the parser says that its stack is full
            raise Unreadable(1, _TOO_DEEP) from None

    @property
    def is_translated(self) -> bool:
        return self.first_translated > 0

    def column(self, line: int, offset: int) -> int:
        """The index in its line of the character that `ast` places at `offset`, which counts UTF-8 bytes."""
        return len(self.lines[line - 1].encode()[:offset].decode(errors="ignore"))

    def place(self, line: int) -> Place:
        return Place(None, line)

    def line_at(self, place: Place) -> int:
        """The line of `text` for a place, or 0 if it has none."""
        return 0 if place.cell else place.line

    def margin(self, line: int) -> str:
        """What stands before this line in the file, and is not in `text`."""
        return ""

    def reread(self, data: bytes, program: Optional[int] = None) -> "Source":
        """The same file with other bytes. `program` picks one of `programs`, or with 0 the rest."""
        return Source(data)

    def _parse(self) -> ast.Module:
        if sys.version_info < (3, 11) and _has_endless_chain(self.text):
            raise RecursionError  # these releases would overflow the C stack
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # about escapes in the project's strings
                return parse(self.data, "<source>")
        except SyntaxError as error:
            line = error.lineno or 1
            if "too many" in error.msg:
                raise Unreadable(line, _TOO_DEEP) from None
            old = not isinstance(error, IndentationError) and _PYTHON_2.search("".join(self.lines[line - 1 : line]))
            raise Unreadable(line, f"Python 2 syntax: {error.msg}" if old else error.msg) from None


class _Origin(NamedTuple):
    place: Place
    offset: int  # in the cell's characters, after the margin
    margin: str


class Notebook(Source):
    """A notebook's code cells as one module, in their order. `data` is the whole file."""

    def __init__(self, data: bytes, program: int = 0) -> None:
        try:
            self.cells = notebook.code_cells(data)
        except notebook.BadNotebook as error:
            raise Unreadable(error.line, str(error)) from None
        self.program = program
        self.faults: List[Unreadable] = []
        self.commands: List[Tuple[Place, str]] = []
        self.programs: List[int] = []
        # Two empty lines come first, so that no cell's `# coding:` comment counts.
        self._code = ["\n", "\n"]
        self.origins = [_Origin(Place(None, 1), 0, "")] * 2
        for number, text in self.cells.items():
            masked = magics.mask(text)
            self.commands += [(Place(number, line), command) for line, command in masked.commands]
            if masked.is_program:
                self.programs.append(number)
            if number == program or not (program or masked.is_program):
                self._add(number, masked.python)
        super().__init__("".join(self._code).encode("utf-8", "replace"))
        self.data = self.written = data
        self.scopes.is_notebook = True

    def place(self, line: int) -> Place:
        return self.origins[line - 1].place

    def line_at(self, place: Place) -> int:
        return next((line for line, origin in enumerate(self.origins, 1) if place.cell and origin.place == place), 0)

    def margin(self, line: int) -> str:
        return self.origins[line - 1].margin

    def reread(self, data: bytes, program: Optional[int] = None) -> "Source":
        return Notebook(data, self.program if program is None else program)

    def _add(self, number: int, python: str) -> None:
        lines = io.StringIO(python, newline="").readlines()
        first = next(filter(str.strip, lines), "")
        indent = first[: len(first) - len(first.lstrip(" \t"))]  # IPython takes the first line's off the whole cell
        code, origins, offset = [], [], 0
        for count, line in enumerate(lines, 1):
            margin = indent if line.startswith(indent) else ""
            code.append(line[len(margin) :] + ("" if line.endswith(("\r", "\n")) else "\n"))
            origins.append(_Origin(Place(number, count), offset + len(margin), margin))
            offset += len(line)
        try:
            Source("".join(["\n\n", *code]).encode("utf-8", "replace"))
        except Unreadable as error:
            self.faults.append(Unreadable(min(max(error.line - 2, 1), len(lines)), error.cause, number))
        else:
            # One more line stands for the cell's end, which is another place than the next cell's start.
            self._code += [*code, " \n"]
            self.origins += [*origins, _Origin(Place(number, len(lines) + 1), offset, "")]


def read(path: Path, is_python2: bool = False) -> Source:
    try:
        with path.open("rb") as file:
            if path.suffix.lower() == ".ipynb":
                return Notebook(file.read())
            return source_of(file.read(MAX_BYTES + 1), is_python2)
    except OSError as error:
        raise Unreadable(1, error.strerror or str(error)) from None


def source_of(data: bytes, is_python2: bool = False, may_translate: bool = True) -> Source:
    """With Python 2's syntax translated: where Python 3 refuses it, or with `is_python2` also where it misreads it."""
    try:
        source = Source(data)
    except Unreadable as error:
        is_syntax = isinstance(error.__context__, SyntaxError) and error.cause != _TOO_DEEP
        translated = _translated(data, error.line) if may_translate and is_syntax else None
        if translated is None:
            raise
        return translated
    may_differ = is_python2 and _may_be_misread(source) and not is_converted(data)
    return (may_differ and not line_of_python3(source.scopes.tree) and _translated(data)) or source


def _may_be_misread(source: Source) -> bool:
    """`print("a", 1)` printed a tuple, and "\\u00e9" had six characters."""
    scopes = source.scopes
    plain = {
        call.func for call in scopes.nodes(ast.Call) if len(call.args) == 1 and type(scopes.parents[call]) is ast.Expr
    }
    has_statement = any(name.id == "print" and name not in plain for name in scopes.nodes(ast.Name))
    return (has_statement and "print_function" not in futures(scopes.tree)) or bool(re.search(r"\\[uUN]", source.text))


def _translated(data: bytes, refused_at: int = sys.maxsize) -> Optional[Source]:
    """None if that changes nothing, or if Python 2 could not have run the file.

    An error that lies beyond the line which Python 3 has `refused_at` is the one to report.
    """
    from torchcompat.source.translating import translate  # slow to import

    encoding = _encoding(data)
    text = _decode(data, encoding)
    try:
        new = translate(text)
        source = Source(new.encode(encoding))
    except SyntaxError as error:
        if (error.lineno or 0) > refused_at:
            raise Unreadable(error.lineno or 0, error.msg) from None
        return None
    except (Unreadable, UnicodeError, RecursionError):
        return None
    if new == text or line_of_python3(source.scopes.tree, has_print_statement=False):
        return None
    pairs = zip(io.StringIO(text, newline=None), io.StringIO(new, newline=None))
    source.first_translated = next((line for line, (old, now) in enumerate(pairs, 1) if old != now), 1)
    source.written = data
    vars(source.scopes.tree)["lineno"] = source.first_translated  # where `check` reports it
    return source


def parts(source: Source) -> Iterator[Source]:
    """The file, and then each program that it holds."""
    yield source
    yield from (source.reread(source.data, cell) for cell in source.programs)


def _encoding(data: bytes) -> str:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise Unreadable(1, "saved as UTF-16, which Python does not read; save it as UTF-8")
    # The line that declares an encoding may itself hold text in it, which `tokenize` refuses and Python does not.
    head = [line if line.startswith(b"\xef\xbb\xbf") else _ascii(line) for line in data.splitlines(True)[:2]]
    try:
        return tokenize.detect_encoding(iter(head).__next__)[0]
    except SyntaxError as error:
        raise Unreadable(1, error.msg) from None


def _ascii(line: bytes) -> bytes:
    return line.decode("ascii", "replace").encode("ascii", "replace")


def _decode(data: bytes, encoding: str) -> str:
    if b"\0" in data:
        raise Unreadable(_line_at(data, data.index(b"\0")), "holds a null byte")
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        cause = f"not valid {encoding}; name the file's encoding on its first line, as in `# coding: gbk`"
        raise Unreadable(_line_at(error.object, error.start), cause) from None
    except (LookupError, UnicodeError):
        raise Unreadable(1, f"{encoding} is no encoding for source files") from None


def _line_at(data: bytes, offset: int) -> int:
    return len((data[:offset] + b".").splitlines())


def _has_endless_chain(text: str) -> bool:
    """Whether some expression, such as ``1 + 1 + ...``, is far too deep to be handed to the parser."""
    if sum(map(text.count, _CHAINING)) < _SAFE_CHAIN:
        return False
    chains = [0]  # one count for each open bracket
    try:
        for token in tokenize.generate_tokens(io.StringIO(text, newline=None).readline):
            if token.type == tokenize.NEWLINE or token.string == ",":
                chains[-1] = 0
            elif token.type == tokenize.OP:
                if token.string in "([{":
                    chains.append(0)
                elif token.string in ")]}" and len(chains) > 1:
                    chains.pop()
                chains[-1] += 1
                if chains[-1] > _SAFE_CHAIN:
                    return True
    except (tokenize.TokenError, SyntaxError):
        pass  # `ast.parse` will raise a clearer error
    return False
