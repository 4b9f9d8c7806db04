"""From one file's bytes to its fixed bytes."""

import ast
from pathlib import Path
from typing import AbstractSet, Dict, Iterable, List, NamedTuple, Optional, Sequence, Set, Tuple

from torchcompat.catalog import BREAKS, PYTHON2
from torchcompat.catalog.rules import Missing, Operator, RewrittenMethod, Syntax, Template, Translated, Wrapped
from torchcompat.findings.finding import PROCESS_WIDE, Finding
from torchcompat.findings.search import Search
from torchcompat.fixing.imports import ImportEdits
from torchcompat.fixing.marking import mark
from torchcompat.fixing.modern import ModernEdits, star_import
from torchcompat.fixing.namespace import Namespace
from torchcompat.fixing.neighbours import Neighbours
from torchcompat.old_libraries import Installed
from torchcompat.source.editing import Editor
from torchcompat.source.python2 import imports_of_siblings
from torchcompat.source.reading import Source, Unreadable

_MOST_ROUNDS = 5


class Job(NamedTuple):
    """What is known of a file besides its source."""

    path: Path
    ids: AbstractSet[str]  # the breaks to edit
    written_for: Optional[str]
    neighbours: Neighbours
    seen: AbstractSet[str] = frozenset()  # the ids that took effect in a run, in any file
    libraries: Sequence[Installed] = ()  # the old ones


class ManualFix(NamedTuple):
    """A place that `fix` cannot edit."""

    line: int
    id: str
    reason: str


class Fixed(NamedTuple):
    source: Source
    ids: List[str]  # one for each place that was dealt with
    left: List[ManualFix]


class Unfixable(Exception):
    """The edits would not give a valid file."""


def fix(source: Source, job: Job, effects: Sequence[Tuple[str, int]] = ()) -> Fixed:
    """Edit what `check` finds, and the `effects` of a run, each an id and a line."""
    done: List[str] = []
    unplaced: List[ManualFix] = []
    # An edit can bring another break into view: a renamed class may have changed too.
    for _ in range(_MOST_ROUNDS):
        this = _Round(source, job)
        unplaced += this.add_effects(effects)
        this.add_passed_functions(job.seen)
        this.edit()
        if not this.editor.changes:
            return Fixed(source, done, sorted({*this.left, *unplaced}))
        data = this.editor.result()
        if data is None:
            raise Unfixable("its edits can't be made without touching other bytes")
        try:
            source, faults = source.reread(data), len(source.faults)
        except Unreadable as error:
            raise Unfixable(f"the result would not parse (line {error.line}: {error.cause})") from None
        if len(source.faults) > faults:
            raise Unfixable("a cell of the result would not parse")
        unplaced += [left for left in this.left if left.id in PYTHON2]  # which a converted file no longer shows
        unplaced = [left._replace(line=this.editor.new_line(left.line)) for left in unplaced]
        done += this.done
        effects = ()
    raise Unfixable("its edits do not converge")


class _Round:
    def __init__(self, source: Source, job: Job) -> None:
        self.job = job
        self.search = Search(source, job.ids, job.written_for)
        self.editor = Editor(source)
        self.namespace = Namespace(self.search.names, job.neighbours.names_in_importers(job.path))
        self.imports = ImportEdits(self.editor, self.search, self.namespace, job.written_for)
        self.findings = self.search.findings()
        if job.written_for:
            self._add(found for found in self.search.unseen() if found.record.always_kept and found.has_an_edit)
        self.done: List[str] = []
        self.left: List[ManualFix] = []
        if "python2-syntax" in self.search.ids:
            self._convert()

    def _convert(self) -> None:
        """All in one round: the `Old` that it writes marks the file as one for Python 3."""
        places = [found for found in self.search.of_python2() if not self.search.is_settled(found)]
        divisions = {found.site.node for found in places if found.name == "/"}
        self.findings = [found for found in self.findings if not isinstance(found.rule, Translated)] + places
        siblings = imports_of_siblings(self.search.source.scopes.tree, self.job.path)
        if siblings or any(found.record.id in PYTHON2 for found in self.findings):
            self.imports.keep("python2-syntax", len(self.search.source.lines))
        if siblings and "python2-imports" in self.job.ids:
            self.imports.keep("python2-imports", min(siblings))
            self.done.append("python2-imports")
        for name in self.job.ids if divisions else ():  # no later report could name these places
            if any(isinstance(rule, Operator) and rule.target in ("/", "/=") for rule in BREAKS[name].rules):
                self.imports.keep(name, min(getattr(node, "lineno", 1) for node in divisions))

    def add_effects(self, effects: Sequence[Tuple[str, int]]) -> List[ManualFix]:
        unplaced = []
        candidates = {break_id: self.search.candidates({break_id}) for break_id in dict(effects)}
        for break_id, line in effects:
            if self.search.is_ignored(break_id, line) or break_id in PYTHON2:
                continue
            chosen = _at_line(candidates[break_id], line)
            # A method that was put into a variable takes effect where the variable is called.
            chosen += [
                found
                for found in candidates[break_id]
                if isinstance(found.rule, RewrittenMethod) and not found.site.call
            ]
            if not chosen and any(isinstance(rule, PROCESS_WIDE) for rule in BREAKS[break_id].rules):
                if break_id not in self.search.kept:
                    self.imports.keep(break_id, line)
                    self.done.append(break_id)
            elif not chosen:
                chosen = [found for found in candidates[break_id] if found.site.name]  # its result may act late
                if not chosen:
                    unplaced.append(ManualFix(line, break_id, "took effect in a call that does not name it"))
            self._add(chosen)
        return unplaced

    def add_passed_functions(self, seen: AbstractSet[str]) -> None:
        """A function that is handed to other code takes effect there, so no report names the line to edit."""
        places = self.search.candidates(seen) if seen else []
        passed_on = (found for found in places if isinstance(found.rule, Wrapped) and not found.site.call)
        self._add(found for found in passed_on if not found.is_computed)
        self._add(found for found in places if found.record.fallback_for and found.site.call)

    def _add(self, findings: Iterable[Finding]) -> None:
        known = {(finding.site.node, finding.record.id) for finding in self.findings}
        for finding in findings:
            if (finding.site.node, finding.record.id) not in known and not self.search.is_settled(finding):
                known.add((finding.site.node, finding.record.id))
                self.findings.append(finding)

    def edit(self) -> None:
        by_node: Dict[ast.AST, List[Finding]] = {}
        for finding in self.findings:
            reason = self._reason_to_skip(finding)
            if reason:
                self.left.append(ManualFix(finding.line, finding.record.id, reason))
            else:
                by_node.setdefault(finding.site.node, []).append(finding)
        findings = [found for group in by_node.values() for found in group]
        modern = ModernEdits(self.editor, self.imports, self.namespace, self.job.neighbours, findings)
        for group in by_node.values():
            self._edit_node(group, modern)
        self.done += ["old libraries"] * self.imports.keep_libraries(self.job.libraries)
        self.imports.write()

    def _edit_node(self, group: List[Finding], modern: ModernEdits) -> None:
        # One such edit a round: what is still wrong with the place afterwards is found again.
        edited = next((finding for finding in group if modern.apply(finding)), None)
        if edited:
            self.done.append(edited.record.id)
            if edited.site.name or isinstance(edited.edit, Template):
                return
        marked: Set[str] = set()
        for finding in sorted(group, key=lambda finding: finding.record.id not in PYTHON2):
            if finding is edited:
                continue
            if finding.obstacle:
                self.left.append(ManualFix(finding.line, finding.record.id, finding.obstacle))
                continue
            for name in (finding.record.id, *self._required_shims(finding.record.id)):
                self.imports.keep(name, finding.line)
            self.done.append(finding.record.id)
            form = finding.rule.target if isinstance(finding.rule, Syntax) else ""
            if isinstance(finding.rule, Translated) and finding.name != "/":
                form = finding.rule.helper
            if not (finding.is_process_wide or form in marked or self.search.is_wrapped(finding)):
                marked.add(form)
                mark(self.editor, finding, self.imports.old)

    def _required_shims(self, name: str) -> List[str]:
        """The shims that this one counts on, as it can under `run`."""
        return [other for other in self.job.ids if name in BREAKS[other].guards or other == BREAKS[name].fallback_for]

    def _reason_to_skip(self, finding: Finding) -> str:
        stars = finding.site.names.starred
        is_after_a_star = any(alias is not stars[0] for alias in star_import(finding.site))
        if is_after_a_star and isinstance(finding.rule, Missing) and not self.job.written_for:
            return "an earlier star import may bring this name today; import it by name, or give --written-for"
        if not finding.has_an_edit:
            return (
                finding.obstacle or f"only `run` handles it in this form; see `torchcompat explain {finding.record.id}`"
            )
        if not (finding.is_process_wide and not finding.edit) and not self.editor.is_placed_right(finding.site.node):
            return "it is inside an f-string; move it out"
        return ""


def _at_line(candidates: List[Finding], line: int) -> List[Finding]:
    """The places that Python would give this line number. Which line of a long expression that is varies."""
    scored = []
    for finding in candidates:
        site = finding.site
        if isinstance(finding.rule, Operator) and all(site.inference.of(node).builtin for node in site.operand_nodes):
            continue
        node = site.parent if isinstance(site.node, (ast.alias, ast.keyword)) else site.call or site.node
        first, last = getattr(node, "lineno", finding.line), getattr(node, "end_lineno", finding.line)
        if isinstance(finding.rule, Syntax) and isinstance(site.parent, (ast.Assign, ast.For)):
            first = site.parent.lineno
        if first <= line <= last:
            scored.append((line in (first, getattr(site.node, "end_lineno", first)) or first == last, finding))
    exact = [finding for is_exact, finding in scored if is_exact]
    return exact or [finding for _, finding in scored]
