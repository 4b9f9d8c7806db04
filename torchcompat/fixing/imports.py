"""The edits to a file's imports, and its `old = Old(...)` line."""

import ast
import itertools
import json
import re
from typing import Dict, Iterable, List, Optional, Sequence, Set

from torchcompat.catalog import BREAKS
from torchcompat.catalog.rules import MissingModule
from torchcompat.findings.search import Search
from torchcompat.fixing.namespace import Namespace
from torchcompat.old_libraries import Installed
from torchcompat.source.editing import Editor
from torchcompat.source.reading import Notebook
from torchcompat.source.scopes import literal

_WIDTH = 100
_IMPORTS = (ast.Import, ast.ImportFrom)
_COMMENT = r"#[^\r\n]*"
_NAME = r"[\w.]+(?:[\s\\#]+as[\s\\#]+\w+)?"
_OLD_IMPORT = "from torchcompat.old import Old"


class ImportEdits:
    def __init__(self, editor: Editor, search: Search, namespace: Namespace, written_for: Optional[str]) -> None:
        self._written_for = written_for
        self._editor = editor
        self._search = search
        self._namespace = namespace
        self._scopes = search.source.scopes
        self._moved: Dict[ast.AST, Dict[ast.alias, str]] = {}
        self._kept: Set[str] = set()
        self._libraries = ""  # the argument to add
        self._first_use = len(search.source.lines) + 1
        self.old = self._name_for_old()

    def keep(self, break_id: str, line: int) -> None:
        """Have the file's `Old` hold a break, from before `line`."""
        found = self._search.candidates({break_id}) if break_id not in self._kept else []
        gone = [place.line for place in found if isinstance(place.rule, MissingModule) and not place.edit]
        self._kept.add(break_id)
        self._first_use = min(self._first_use, line, *gone)

    def keep_libraries(self, libraries: Sequence[Installed]) -> bool:
        """Have the file's `Old` shim them all, before the file imports any. Whether that is new."""
        modules = {path.stem for library in libraries for path in library.paths}
        lines = [
            node.lineno
            for node in (*self._scopes.nodes(ast.Import), *self._scopes.nodes(ast.ImportFrom))
            for alias in getattr(node, "names", ())
            if (getattr(node, "module", "") or alias.name).partition(".")[0] in modules
            and not getattr(node, "level", 0)
        ]
        made = self._search.old_call
        if not lines or (made and any(word.arg == "libraries" for word in made.keywords)):
            return False
        self._libraries = "libraries=" + json.dumps([f"{each.name}=={each.version}" for each in libraries])
        self._first_use = min(self._first_use, *lines)
        return True

    def move(self, alias: ast.alias, dotted: str) -> None:
        """Have an import take its name from another place."""
        self._moved.setdefault(self._scopes.parents[alias], {})[alias] = dotted

    def add_after(self, alias: ast.alias, statement: str) -> None:
        """Have a statement follow an import, so that it runs just when that does."""
        editor, before = self._editor, self._scopes.parents[alias]
        block = getattr(self._scopes.parents[before], "body", [])
        if alias.name != "*" and statement in (
            editor.spelling(node) for node in block if node.lineno <= _last_line(before) + 1
        ):
            return
        end, separator = editor.span(before)[1], self._separator(before)
        if separator != "; ":
            end += _length(rf"[ \t]*{_COMMENT}", editor.text[end:])
        if not any(made.start == end and made.text == separator + statement for made in editor.changes):
            editor.replace(end, end, separator + statement)

    def write(self) -> None:
        for statement, moved in self._moved.items():
            assert isinstance(statement, _IMPORTS)
            self._rewrite(statement, statement.names, moved)
        lines = self._old_lines() if self._kept or self._libraries else []
        if lines:
            self._insert(lines)

    def _name_for_old(self) -> str:
        made = self._search.old_call
        if made:
            return str(self._scopes.parents[made].targets[0].id)  # type: ignore[attr-defined]
        # A star import, into this file or out of it, never takes a name with an underscore.
        is_open = self._search.names.starred or self._namespace.is_exported or self._search.source.faults
        names = (f"{'_' * bool(is_open or count)}old{'_' * max(count - 1, 0)}" for count in itertools.count())
        return next(name for name in names if self._namespace.is_free(name) or self._is_only_elsewhere(name))

    def _is_only_elsewhere(self, name: str) -> bool:
        return name.startswith("_") and not re.search(rf"\b{name}\b", self._editor.text)

    def _old_lines(self) -> List[str]:
        made = self._search.old_call
        ids = [f'"{name}"' for name in sorted(self._kept | self._search.kept)]
        ids += [f"{word.arg}={self._editor.spelling(word.value)}" for word in made.keywords] if made else []
        has_version = made and any(word.arg == "written_for" for word in made.keywords)
        needs_version = self._libraries or any(BREAKS[name].reads_version for name in self._kept)
        if self._written_for and needs_version and not has_version:
            ids.append(f'written_for="{self._written_for}"')
        ids += filter(None, [self._libraries])
        if len(", ".join(ids)) + len(f"{self.old} = Old()") > _WIDTH:
            arguments = ["(", *(f"    {name}," for name in ids), ")"]
        else:
            arguments = [f"({', '.join(ids)})"]
        if made and made.lineno < self._first_use:
            if self._libraries or not self._kept <= self._search.kept:
                start, end = self._editor.span(made.func)[1], self._editor.span(made)[1]
                self._editor.replace(start, end, self._editor.newline.join(arguments))
            return []
        if made:
            self._remove_old_lines(made)
        if made or self._namespace.is_free("Old"):
            return [_OLD_IMPORT, "", f"{self.old} = Old{arguments[0]}", *arguments[1:]]
        return ["import torchcompat.old", "", f"{self.old} = torchcompat.old.Old{arguments[0]}", *arguments[1:]]

    def _remove_old_lines(self, made: ast.Call) -> None:
        editor = self._editor
        start, end = editor.span(self._scopes.parents[made])
        imported = re.search(rf"{_OLD_IMPORT}\s*\Z", editor.text[:start])
        line_end = len(editor.newline) if editor.text.startswith(editor.newline, end) else 0
        editor.replace(imported.start() if imported else start, end + line_end, "")

    def _after_preamble(self) -> List[ast.stmt]:
        def is_preamble(node: ast.stmt) -> bool:
            is_docstring = isinstance(node, ast.Expr) and isinstance(literal(node.value), str)
            return is_docstring or getattr(node, "module", "") == "__future__"

        return list(itertools.dropwhile(is_preamble, self._scopes.tree.body))

    def _insert(self, lines: List[str]) -> None:
        """After the imports at the top, or before the first statement that needs the lines."""
        editor = self._editor
        last: Optional[ast.stmt] = None
        for node in self._after_preamble():
            if _last_line(node) >= self._first_use or not (isinstance(node, _IMPORTS) or _is_setting(node)):
                break
            last = node if isinstance(node, _IMPORTS) else last
        made = self._search.old_call
        if last and made and made.lineno >= self._first_use and editor.spelling(last) == _OLD_IMPORT:
            last = None
        following = self._scopes.tree.body[self._scopes.tree.body.index(last) + 1 :][:1] if last else []
        if last and not any(node.lineno == _last_line(last) for node in following):
            position = editor.line_start(_last_line(last) + 1)
        else:
            first = self._after_preamble()[0]
            line = min(node.lineno for node in (first, *getattr(first, "decorator_list", ())))
            follows_docstring = first.col_offset and not isinstance(editor.source, Notebook)  # there it is `%time`
            position = editor.span(first)[0] if follows_docstring else editor.line_start(line)
        is_followed_closely = editor.text[position : position + 1].strip()
        ending = ["", ""] if is_followed_closely else [""]
        editor.replace(position, position, editor.newline.join([*lines, *ending]))

    def _rewrite(self, statement: ast.stmt, aliases: List[ast.alias], moved: Dict[ast.alias, str]) -> None:
        editor = self._editor
        start, end = editor.span(statement)
        homes = {dotted.rpartition(".")[0] for dotted in moved.values()}
        keeps_names = all(dotted.endswith(f".{alias.name}") for alias, dotted in moved.items())
        module = re.compile(r"from[\s\\]+([\w.]+)").match(editor.text, start)
        if module and "" not in homes and len(moved) == len(aliases) and len(homes) == 1 and keeps_names:
            editor.replace(*module.span(1), homes.pop())
            return
        groups: Dict[str, List[str]] = {}
        for alias, dotted in moved.items():
            home, _, name = dotted.rpartition(".")
            bound = alias.asname or alias.name
            groups.setdefault(home, []).append(name if name == bound else f"{name} as {bound}")
        separator = self._separator(statement)
        lines = [f"from {home} " * bool(home) + f"import {', '.join(names)}" for home, names in groups.items()]
        if len(moved) < len(aliases):
            editor.replace(start, start, separator.join([*lines, ""]))
            self._remove_names(start, end, [alias in moved for alias in aliases])
            return
        comments = "".join(comment + editor.newline for comment in re.findall(_COMMENT, editor.text[start:end]))
        if comments and not lines[0].startswith("from "):
            lines[0] = separator.join([*re.findall(_COMMENT, comments), lines[0]])
        elif comments:
            lines[0] = lines[0].replace(" import ", f" import (  {comments}    ", 1) + ")"
        editor.replace(start, end, separator.join(lines))

    def _remove_names(self, start: int, end: int, are_moved: List[bool]) -> None:
        """Take some names out of an import statement, and keep its layout and its comments."""
        editor = self._editor
        code = re.sub(_COMMENT, lambda comment: "#" * len(comment.group()), editor.text[start:end])
        names = list(re.finditer(_NAME, code))[-len(are_moved) :]
        last_kept = [name for name, is_moved in zip(names, are_moved) if not is_moved][-1]
        has_plain_tail = "#" not in code[last_kept.end() : names[-1].end()]
        if has_plain_tail:
            editor.replace(start + last_kept.end(), start + names[-1].end(), "")
        for name in itertools.compress(names, are_moved):
            if name.start() < last_kept.start() or not has_plain_tail:
                before, after = code[: name.start()], code[name.end() :]
                indent, comma = len(before) - len(before.rstrip(" \t")), _length(r"[\s\\]*,[ \t]*", after)
                line_end = _length(r"\\?(\r\n|\r|\n)", after[comma:]) if before.rstrip(" \t")[-1] in "\r\n" else 0
                editor.replace(
                    start + name.start() - (indent if line_end else 0), start + name.end() + comma + line_end, ""
                )

    def _separator(self, statement: ast.AST) -> str:
        """What goes between a statement and one more beside it."""
        editor = self._editor
        indent = editor.text[editor.line_start(getattr(statement, "lineno", 1)) : editor.span(statement)[0]]
        return "; " if indent.strip() else editor.newline + indent


def _length(pattern: str, text: str) -> int:
    found = re.match(pattern, text)
    return found.end() if found else 0


def _last_line(node: ast.AST) -> int:
    return int(getattr(node, "end_lineno", 0))


def _is_setting(node: ast.stmt) -> bool:
    """Whether this is such a line between imports as ``matplotlib.use("Agg")``, or a notebook's blanked magic."""
    if isinstance(node, ast.Expr) and literal(node.value) == "":
        return True
    called: Iterable[ast.AST] = ast.walk(node.value) if isinstance(node, ast.Expr) else ()
    return any(getattr(inner, "attr", "") in ("use", "path", "filterwarnings", "switch_backend") for inner in called)
