"""The findings in one file."""

import ast
import re
from pathlib import Path
from typing import AbstractSet, Dict, Iterable, List, Optional, Set, Tuple

from torchcompat.catalog import PYTHON2
from torchcompat.catalog._conditions import MAYBE, only_in_a_run
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import (
    Missing,
    MissingAttribute,
    MissingModule,
    Operator,
    PatchedMethod,
    Pattern,
    Replaced,
    RewrittenMethod,
    Rule,
    Syntax,
    Translated,
    Wrapped,
)
from torchcompat.findings import python2
from torchcompat.findings.finding import METHODS, Finding
from torchcompat.findings.places import Match, places
from torchcompat.source.handlers import ANYTHING, OF_CALLS, expected_by_line
from torchcompat.source.inference import Inference
from torchcompat.source.names import OLD, Names
from torchcompat.source.parsing import async_names
from torchcompat.source.reading import Source, Unreadable, read
from torchcompat.source.scopes import literal
from torchcompat.source.site import Site

_MAY_EXPECT = re.compile(r"except|suppress|[rR]aises")
_IGNORE = re.compile(r"(?:#|//|/\*).*?\btorchcompat:\s*ignore\b\s*(?:\[([^\]]*)\])?")


class Search:
    def __init__(
        self,
        source: Source,
        ids: AbstractSet[str],
        written_for: Optional[str] = None,
        off: AbstractSet[str] = frozenset(),
    ) -> None:
        """`off` are loud breaks that the code is too late for. Only a sure place of one is a finding."""
        self.written_for = written_for
        self.off = off - python2.not_for(source, off & {"python2-names"})
        self.source = source
        self.ids = ids - python2.not_for(source, PYTHON2 & ids)
        self.names = Names(source.scopes)
        self.inference = Inference(self.names)
        self.old_call = self._old_call() if "torchcompat" in source.text else None
        self.kept = {literal(argument) for argument in self.old_call.args} if self.old_call else set()
        self._expected: Optional[Dict[int, Set[str]]] = None
        self._answers: Optional[List[Tuple[Match, object]]] = None

    def findings(self) -> List[Finding]:
        """What the source makes likely, in order, except what is ignored or already fixed."""
        return self._unsettled(place for place, answer in self._likelihoods() if answer)

    def unseen(self) -> List[Finding]:
        """The places that the source neither shows to be broken nor clears."""
        return self._unsettled(place for place, answer in self._likelihoods() if answer is MAYBE)

    def of_python2(self) -> List[Finding]:
        """Every place whose meaning may have been another in Python 2, ignored or not."""
        return [self._finding(*place) for place, _ in self._likelihoods() if isinstance(place[1], Translated)]

    def candidates(self, ids: AbstractSet[str]) -> List[Finding]:
        """Every place where these breaks could have shown in a run, fixed or not."""
        return [self._finding(*place) for place in places(self.inference, ids)]

    def is_settled(self, finding: Finding) -> bool:
        if self.is_ignored(finding.record.id, finding.line):
            return True
        return finding.record.id in self.kept and (finding.is_process_wide or self.is_wrapped(finding))

    def is_ignored(self, break_id: str, line: int) -> bool:
        return is_ignored_by("".join(self.source.lines[line - 1 : line]), break_id)

    def is_wrapped(self, finding: Finding) -> bool:
        """Whether the place already goes through the file's `old`."""
        site, node = finding.site, finding.site.node
        if finding.rule.target == "element":  # the one form that `old` goes around as a whole
            return self.names.inside_old(site.parent) is node
        if isinstance(finding.rule, (Operator, Syntax)):
            return isinstance(node, ast.Call) and self.names.old_method(node) == "syntax"
        if site.name and self.names.inside_old(site.parent) is node:
            return True
        definition = self.inference.definition(node) if isinstance(node, ast.Name) and site.name else node
        return bool(self.names.inside_old(definition.value if isinstance(definition, ast.Attribute) else definition))

    def _likelihoods(self) -> List[Tuple[Match, object]]:
        if self._answers is None:
            self._answers = []
            for place in places(self.inference, {*self.ids, *self.off}, only_visible=True):
                record, rule, site = place
                answer = _likelihood(record, rule, site)
                if answer or answer is MAYBE:
                    self._answers.append((place, self._unless_caught(answer, record, rule, site)))
        return self._answers

    def _unless_caught(self, answer: object, record: Break, rule: Rule, site: Site) -> object:
        """As under `run`, code that may be later than an error is left to catch it."""
        is_gone = isinstance(rule, (Missing, MissingModule, MissingAttribute))
        if record.id not in self.ids and record.is_for_python2:
            answer = bool(answer)
        elif record.id not in self.ids:
            is_sure = answer and not is_gone and self._finding(record, rule, site).edit
            answer = bool(is_sure) or (MAYBE if answer else False)
        if record.kind is not Kind.LOUD or (self.written_for and record.came_after(self.written_for)):
            return answer
        if self._expected is None:
            self._expected = expected_by_line(self.source.scopes.tree) if _MAY_EXPECT.search(self.source.text) else {}
        expected = self._expected.get(self._position(site.node)[0], set())
        if is_gone:
            return (
                answer
                if expected.isdisjoint((ANYTHING, "AttributeError", "ImportError", "ModuleNotFoundError"))
                else False
            )
        is_open = expected & OF_CALLS or (ANYTHING in expected and isinstance(rule, (Syntax, RewrittenMethod)))
        return MAYBE if answer and is_open else answer

    def _unsettled(self, found: Iterable[Match]) -> List[Finding]:
        unique: Dict[Tuple[ast.AST, str], Finding] = {}
        for record, rule, site in found:
            finding = self._finding(record, rule, site)
            if not self.is_settled(finding):
                unique.setdefault((site.node, record.id), finding)
        # Of `torch._six` and `torch._six.inf`, the second is the finding.
        inner = {(node.value, name) for node, name in unique if isinstance(node, ast.Attribute) and self.names.of(node)}
        return sorted((finding for key, finding in unique.items() if key not in inner), key=lambda finding: finding[:2])

    def _finding(self, record: Break, rule: Rule, site: Site) -> Finding:
        line, column = self._position(site.node)
        return Finding(line, column + 1, record, rule, site)

    def _position(self, node: ast.AST) -> Tuple[int, int]:
        if isinstance(node, ast.keyword):  # it has no position before Python 3.9
            value = self._position(node.value)
            return max((place for place in async_names(self.source.text) if place < value), default=value)
        if isinstance(node, ast.alias):  # nor has this before 3.10
            node = self.source.scopes.parents[node]
        line = max(1, min(getattr(node, "lineno", 1), len(self.source.lines)))
        return line, self.source.column(line, max(0, getattr(node, "col_offset", 0)))

    def _old_call(self) -> Optional[ast.Call]:
        made = (statement.value for statement in self.source.scopes.tree.body if isinstance(statement, ast.Assign))
        calls = (call for call in made if isinstance(call, ast.Call) and self.names.of(call.func) == OLD)
        return next((call for call in calls if all(isinstance(literal(name), str) for name in call.args)), None)


def search_file(path: Path, ids: AbstractSet[str]) -> Search:
    """A file that can't be read has no findings. Python will say why, if it is ever imported."""
    try:
        return Search(read(path), ids)
    except Unreadable:
        return Search(Source(b""), ids)


def is_ignored_by(line: str, break_id: str) -> bool:
    comment = _IGNORE.search(line)
    return comment is not None and (comment.group(1) is None or break_id in re.split(r"[\s,]+", comment.group(1)))


def _likelihood(record: Break, rule: Rule, site: Site) -> object:
    """True, false or MAYBE."""
    if isinstance(rule, Translated) and not python2.is_certain(rule, site):
        return False
    if site.name and isinstance(rule, (Replaced, Wrapped)) and site.name == rule.target.rpartition(".")[0]:  # getattr
        return isinstance(rule, Replaced) and record.kind is Kind.SILENT and site.name.count(".") > 1
    answer = rule.when(site) if rule.when else _is_found_by_name(rule, site)
    if rule.when is only_in_a_run and site.name and getattr(site.parent, "func", None) is site.node:
        answer = MAYBE
    if not answer and answer is not MAYBE:
        return False
    if _only_names_a_type(site) and (isinstance(rule, PatchedMethod) or record.kind is Kind.SILENT):
        return isinstance(rule, Replaced) and answer
    is_named = site.name or isinstance(rule, METHODS)
    return (record.kind is Kind.SILENT or not is_named or not site.is_guarded) and answer


def _is_found_by_name(rule: Rule, site: Site) -> bool:
    if isinstance(rule, MissingAttribute):
        return site.file_imports(rule.target.partition(".")[0])
    return rule.target == "async=" or isinstance(rule, (Missing, MissingModule, Replaced, Pattern))


def _only_names_a_type(site: Site) -> bool:
    inner = site.node
    for outer in site.scopes.ancestors(site.node):
        if inner is getattr(outer, "annotation", None) or inner is getattr(outer, "returns", None):
            return True
        if isinstance(outer, ast.Call):
            return (
                site.names.of(outer.func) in ("builtins.isinstance", "builtins.issubclass")
                and inner is not outer.args[0]
            )
        if not isinstance(outer, (ast.Tuple, ast.Subscript)):
            return isinstance(outer, ast.Compare) and bool(site.name)
        inner = outer
    return False
