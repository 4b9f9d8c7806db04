"""The places that a silent shim would change, but that were committed after its library had changed.

A repo that was ported to a later torch often still names the old one. A shim would correct such a line a second time.
"""

import ast
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import AbstractSet, DefaultDict, Dict, Iterator, List, NamedTuple, Optional, Set, Tuple

from torchcompat.catalog import BREAKS
from torchcompat.catalog.rules import Operator, Pattern, Setting
from torchcompat.dating import timeline
from torchcompat.dating.history import Commit, History
from torchcompat.findings.finding import Finding
from torchcompat.findings.search import Search
from torchcompat.source import git
from torchcompat.source.reading import Notebook, Source, Unreadable, read
from torchcompat.source.scopes import FUNCTIONS
from torchcompat.source.text import place_of


class Use(NamedTuple):
    """A place that a shim may change. Uses with one `key` are the same code in two commits."""

    id: str
    code: str
    is_likely: bool  # whether the source shows that the shim acts here; else only a run can tell
    lines: range
    is_division: bool = False  # which ports change most often, and seldom visibly
    is_step: bool = False  # of a scheduler
    # For a step, whose position decides the rates: what its loop calls only before it, and only after.
    before: AbstractSet[str] = frozenset()
    after: AbstractSet[str] = frozenset()
    path: Path = Path()
    place: str = ""

    @property
    def key(self) -> Tuple[str, str, bool]:
        return self.id, self.code, self.is_likely


def late_uses(history: History, ids: AbstractSet[str], after: str) -> Iterator[Use]:
    """The uses of these shims that were committed after that day, and after the change that their shim undoes."""
    return _Comparison(history, ids).late_uses(after)


def uncommitted_ports(history: History, ids: AbstractSet[str]) -> Iterator[Use]:
    """The divisions and scheduler steps that were edited since. Other edits are the user's own experiments."""
    comparison = _Comparison(history, ids)
    for path, committed in history.edited.items():
        yield from (use for use in comparison.late_in(path, committed, None, ids) if use.is_division or use.is_step)


class _Comparison:
    def __init__(self, history: History, ids: AbstractSet[str]) -> None:
        self._history, self._code = history, history.code
        self._ids = ids
        has_scheduler = any("lr_scheduler" in self._code.text(path) for path in self._code.reachable)
        self._of_schedulers = [
            name for name in sorted(ids) if has_scheduler and any(map(_is_a_scheduler, BREAKS[name].rules))
        ]
        self._known: Dict[bytes, List[Use]] = {}

    def late_uses(self, after: str) -> Iterator[Use]:
        by_commit: DefaultDict[Commit, Set[str]] = defaultdict(set)
        for name in sorted(self._ids):
            by_commit[self._history.commit_on(max(after, timeline.first_day(BREAKS[name].torch_since)))].add(name)
        by_commit.pop(self._history.commits[-1], None)
        root, reachable = self._code.root, set(self._code.reachable)
        for commit, ids in by_commit.items():
            changed = [change for change in git.changes(root, commit.tree) if root / change.name in reachable]
            texts = iter(git.contents(root, [blob for change in changed for blob in (change.old, change.new)]))
            for change, old, new in zip(changed, texts, texts):
                yield from self.late_in(root / change.name, old, new, ids)

    def late_in(self, path: Path, old: bytes, new: Optional[bytes], ids: AbstractSet[str]) -> Iterator[Use]:
        try:
            source = read(path)
            new = source.data if new is None else new
            committed = self._uses(path, new)
        except Unreadable:
            return
        try:
            earlier = self._uses(path, old)
        except Unreadable:  # it was Python 2, so compare the text
            kept, lines = set(map(bytes.strip, old.splitlines())), [b"", *new.splitlines()]
            earlier = [use for use in committed if all(b"".join(lines[n : n + 1]).strip() in kept for n in use.lines)]
        late = set(Counter(use.key for use in committed) - Counter(use.key for use in earlier))
        for use in (use for use in committed if use.is_step):
            same = [one for one in earlier if one.key == use.key]
            if all(one.before & use.after or one.after & use.before for one in same):
                late.add(use.key)
        for use in self._uses(path, source.data) if late else ():
            if use.id in ids and use.key in late:
                place = place_of(path, source.place(use.lines[0]), self._code.root)
                yield use._replace(path=path, place=place)

    def _uses(self, path: Path, data: bytes) -> List[Use]:
        if data not in self._known:
            source = Notebook(data) if data and path.suffix == ".ipynb" else Source(data)
            search = Search(source, self._ids)
            likely = {(found.site.node, found.record.id) for found in search.findings()}
            candidates = {(found.site.node, found.record.id): found for found in search.candidates(self._ids)}
            self._known[data] = [
                *(_use(found, key in likely) for key, found in candidates.items() if _may_act(found, search)),
                *(step._replace(id=name) for step in _scheduler_steps(source) for name in self._of_schedulers),
            ]
        return self._known[data]


def _is_a_scheduler(rule: object) -> bool:
    return ".lr_scheduler." in getattr(rule, "target", "")


def _may_act(found: Finding, search: Search) -> bool:
    if isinstance(found.rule, Pattern) and any(isinstance(rule, Setting) for rule in found.record.rules):
        return False  # a default of the process, which no one line is about
    operands = found.site.operand_nodes if isinstance(found.rule, Operator) else ()
    is_plain_python = operands and all(search.inference.of(node).builtin for node in operands)
    return not (is_plain_python or search.is_settled(found))  # what `fix` wrote is settled


def _use(found: Finding, is_likely: bool) -> Use:
    site = found.site
    node = site.call or (site.parent if hasattr(site.parent, "slice") else None) or site.node
    is_division = found.rule.target in ("/", "/=") and not (
        site.left.builtin or site.left.floating or site.right.floating
    )
    return Use(found.record.id, _shape(node), is_likely, _lines(node, found.line), is_division)


def _scheduler_steps(source: Source) -> Iterator[Use]:
    scopes = source.scopes
    for call in scopes.nodes(ast.Call):
        is_a_step = getattr(call.func, "attr", "") == "step" and isinstance(scopes.parents[call], ast.Expr)
        owner = _last_name(getattr(call.func, "value", None))
        if is_a_step and (re.search("(?i)sched|lr", owner) or not re.search("(?i)opt|scaler|env|self|^$", owner)):
            block = scopes.enclosing(call, (ast.For, ast.While, *FUNCTIONS)) or scopes.tree
            calls = [node for node in ast.walk(block) if isinstance(node, ast.Call)]
            before = {_callee(other) for other in calls if other.lineno < call.lineno}
            after = {_callee(other) for other in calls if other.lineno > call.lineno}
            depth = sum(isinstance(outer, (ast.For, ast.While)) for outer in scopes.ancestors(call))
            code = f"{getattr(scopes.enclosing(call, FUNCTIONS), 'name', '')} {depth} {_shape(call)}"
            yield Use("", code, True, _lines(call, call.lineno), False, True, before - after, after - before)


def _last_name(node: Optional[ast.AST]) -> str:
    node = getattr(node, "value", None) if isinstance(node, ast.Subscript) else node
    return getattr(node, "attr", getattr(node, "id", ""))


def _callee(call: ast.Call) -> str:
    """Printing is moved freely, and changes no rate."""
    name = f"{_last_name(getattr(call.func, 'value', None))}.{_last_name(call.func)}"
    return name if not re.search(r"\.(print|format|info|len|time)$", name) else str(id(call))


def _shape(node: ast.AST) -> str:
    """The code without its layout, and without the values of its numbers: another size or rate is no port."""
    return re.sub(r"\d+", "0", ast.dump(node))


def _lines(node: ast.AST, line: int) -> range:
    first = min(getattr(node, "lineno", line), line)
    return range(first, max(getattr(inner, "lineno", line) for inner in ast.walk(node)) + 1)
