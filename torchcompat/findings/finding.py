"""One break at one place, and what can be done about it."""

import ast
from typing import NamedTuple, Optional

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import (
    AddArgument,
    Edit,
    Missing,
    MissingAttribute,
    MissingModule,
    PatchedMethod,
    Pattern,
    Replaced,
    Rule,
    Setting,
    Syntax,
    Wrapped,
)
from torchcompat.source.parsing import TOOK_ASYNC
from torchcompat.source.scopes import literal
from torchcompat.source.site import Site

PROCESS_WIDE = (PatchedMethod, Missing, MissingAttribute, MissingModule, Setting)


class Finding(NamedTuple):
    line: int
    column: int  # of characters, from 1
    record: Break
    rule: Rule
    site: Site

    @property
    def is_process_wide(self) -> bool:
        """Whether the old behaviour is put into the library itself, so that this place needs no edit."""
        if isinstance(self.rule, Pattern):
            return any(isinstance(rule, PROCESS_WIDE) for rule in self.record.rules)
        return isinstance(self.rule, PROCESS_WIDE) or isinstance(self.site.node, ast.alias)

    @property
    def is_async(self) -> bool:
        return isinstance(self.rule, Syntax) and self.rule.target == "async="

    @property
    def is_torchs_async(self) -> bool:
        method = getattr(getattr(self.site.parent, "func", None), "attr", "")
        return isinstance(self.site.node, ast.keyword) and method in TOOK_ASYNC

    @property
    def edit(self) -> Optional[Edit]:
        edit = self.rule.edit
        if edit is None or self.is_computed or (edit.when and not edit.when(self.site)):
            return None
        if isinstance(edit, AddArgument):
            return edit if self.site.lacks(edit.text.partition("=")[0]) else None
        return edit

    @property
    def is_computed(self) -> bool:
        """Whether the place is the module in ``getattr(module, name)``."""
        return isinstance(self.rule, (Replaced, Wrapped)) and self.site.name == self.rule.target.rpartition(".")[0]

    @property
    def obstacle(self) -> str:
        """Why neither `run` nor `torchcompat.old` can help here, or ""."""
        if self.record.kind is Kind.EXPLAINED:
            return f"see `torchcompat explain {self.record.id}`"
        compiler = "" if self.is_process_wide else self.site.compiler
        return f"it is inside {compiler}, which `run` can't reach" if compiler else self.site.obstacle

    @property
    def run_handles(self) -> bool:
        return not self.obstacle

    @property
    def fix_can(self) -> bool:
        node = self.site.node
        if self.is_async:
            # An attribute may be set by its name, as argparse does, and a parameter given by its name in `**options`.
            is_quoted = any(literal(key) == "async" for table in self.site.scopes.nodes(ast.Dict) for key in table.keys)
            return self.is_torchs_async or not (is_quoted or isinstance(node, ast.Attribute))
        if self.edit:
            return True
        if self.obstacle or (isinstance(self.rule, Pattern) and not self.is_process_wide):
            return False
        # The edit spells the target twice.
        return not isinstance(node, ast.AugAssign) or not any(map(_has_effect, ast.walk(node.target)))


def _has_effect(node: ast.AST) -> bool:
    return type(node).__name__ in ("Call", "NamedExpr", "Await", "Yield", "YieldFrom")
