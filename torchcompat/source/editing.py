"""Changing a file's text by position, so that every other byte stays as it is."""

import ast
import bisect
import codecs
import itertools
import re
from typing import Any, List, NamedTuple, Optional, Tuple

from torchcompat.source import notebook
from torchcompat.source.reading import Notebook, Source

_BETWEEN_OPERANDS = re.compile(r"(?:[\s\\]|#[^\r\n]*)*")


class Change(NamedTuple):
    start: int  # in characters from the start of the text
    end: int
    text: str
    rank: Tuple[int, int]  # the order of changes at one position


class Editor:
    """Needs the end positions that nodes have from Python 3.8."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        self.changes: List[Change] = []
        self._line_starts = [0, *itertools.accumulate(map(len, source.lines))]
        ending = re.search(r"\r\n|\r|\n", source.text)
        self.newline = ending.group() if ending else "\n"

    def span(self, node: Any) -> Tuple[int, int]:
        return self._offset(node.lineno, node.col_offset), self._offset(node.end_lineno, node.end_col_offset)

    def spelling(self, node: ast.AST) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def line_start(self, line: int) -> int:
        return self._line_starts[line - 1]

    def is_placed_right(self, node: ast.AST) -> bool:
        """Before Python 3.12 positions inside an f-string can be wrong; and ``f"{a / b = }"`` prints its own text."""
        scopes = self.source.scopes
        field = scopes.enclosing(node, ast.FormattedValue)
        if field is None:
            return True
        try:
            spelled = ast.parse(f"({self.spelling(field.value)})", mode="eval").body
        except (SyntaxError, IndexError, ValueError):
            return False
        is_echoed = re.match(r"[\s)]*=", self.text[self.span(field.value)[1] :])
        return ast.dump(spelled) == ast.dump(field.value) and not is_echoed

    def sign_after(self, node: ast.AST) -> Tuple[int, int]:
        """Where `node` ends, with the parentheses around it, and where the next sign starts."""
        end = self.span(node)[1]
        while True:
            sign = self.skip_blank(end)
            if self.text[sign : sign + 1] != ")":
                return end, sign
            end = sign + 1

    def skip_blank(self, position: int) -> int:
        blank = _BETWEEN_OPERANDS.match(self.text, position)
        return blank.end() if blank else position

    def replace(self, start: int, end: int, text: str) -> None:
        if text or end > start:
            self.changes.append(Change(start, end, text, (3 if end > start else 1, 0)))

    def surround(self, start: int, end: int, before: str, after: str, depth: int) -> None:
        """Put text around a span. Of two around the same span, the one with the lesser `depth` is the outer."""
        if before and self.text[start - 1 : start].isalnum():  # as in `return~mask`
            before = f" {before}"
        self.changes.append(Change(start, start, before, (2, depth)))
        self.changes.append(Change(end, end, after, (0, -depth)))

    def result(self) -> Optional[bytes]:
        """The new bytes. None if changes overlap, or if the file's encoding can't be spliced."""
        changes = sorted(self.changes, key=lambda change: (change.start, change.rank))
        if any(later.start < earlier.end for earlier, later in zip(changes, changes[1:])):
            return None
        if isinstance(self.source, Notebook):
            return self._notebook_with(self.source, changes)
        return self._file_with(changes)

    def _notebook_with(self, source: Notebook, changes: List[Change]) -> Optional[bytes]:
        def locate(position: int) -> Tuple[int, int, int]:
            line = bisect.bisect_right(self._line_starts, position)
            origin = source.origins[line - 1]
            return origin.place.cell or 0, origin.offset + position - self.line_start(line), line

        in_cells = []
        for change in changes:
            (cell, start, line), (last_cell, end, _) = locate(change.start), locate(change.end)
            if not cell or cell != last_cell:
                return None
            whole, text = source.cells[cell], change.text
            if start == len(whole) and change.start == self.line_start(line):  # new lines after the cell's last
                start = end = len(whole.rstrip("\r\n"))
                line, text = line - 1, "\n" + text.rstrip("\n")
            in_cells.append((cell, start, end, text.replace("\n", "\n" + source.margin(line))))
        return notebook.splice(source.data, in_cells)

    def _file_with(self, changes: List[Change]) -> Optional[bytes]:
        source = self.source
        encoding = "utf-8" if source.encoding == "utf-8-sig" else source.encoding
        # Not text.encode(): code page 932, for one, has two spellings of some characters.
        decoder = codecs.getincrementaldecoder(source.encoding)()
        data, text = [], []
        cursor = offset = 0
        if source.encoding == "utf-8-sig":
            offset = len(codecs.BOM_UTF8)
            data.append(source.data[:offset])
            decoder.decode(codecs.BOM_UTF8)

        def advance(characters: int) -> bytes:
            nonlocal offset
            first = offset
            while characters > 0 and offset < len(source.data):
                chunk = source.data[offset : offset + characters]  # a character has at least one byte
                offset += len(chunk)
                characters -= len(decoder.decode(chunk))
            return source.data[first:offset]

        for change in changes:
            data += [advance(change.start - cursor), change.text.encode(encoding)]
            advance(change.end - change.start)
            text += [self.text[cursor : change.start], change.text]
            cursor = change.end
        new = b"".join([*data, source.data[offset:]])
        return new if new.decode(source.encoding, "replace") == "".join([*text, self.text[cursor:]]) else None

    def new_line(self, line: int) -> int:
        """The number that a line has after the changes."""
        above = [change for change in self.changes if change.end <= self.line_start(line)]
        return line + sum(c.text.count(self.newline) - self.text.count(self.newline, c.start, c.end) for c in above)

    def _offset(self, line: int, column: int) -> int:
        return self.line_start(line) + self.source.column(line, column)
