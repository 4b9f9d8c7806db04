"""One break at one place, and what can be done about it."""

import ast
from typing import NamedTuple, Optional

from torchcompat.catalog import BREAKS
from torchcompat.catalog._conditions import MAYBE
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
    RewrittenMethod,
    Rule,
    Setting,
    Syntax,
    Translated,
    Wrapped,
)
from torchcompat.source.parsing import TOOK_ASYNC
from torchcompat.source.scopes import literal
from torchcompat.source.site import Site

PROCESS_WIDE = (PatchedMethod, Missing, MissingAttribute, MissingModule, Setting)
METHODS = (RewrittenMethod, MissingAttribute, PatchedMethod)
# The rules of the flags that a place may need, such as --trust-pickles.
_FLAG_RULES = [
    (record, rule) for record in BREAKS.values() if record.kind is Kind.OPTIONAL for rule in record.rules if rule.when
]
VISIBLE_FLAGS = frozenset(record.id for record, _ in _FLAG_RULES)


class Finding(NamedTuple):
    line: int
    column: int  # of characters, from 1
    record: Break
    rule: Rule
    site: Site

    @property
    def is_process_wide(self) -> bool:
        """Whether the old behaviour is put into the library itself, so that this place needs no edit."""
        if isinstance(self.rule, Translated):
            return not self.rule.use or isinstance(self.site.node, (ast.Import, ast.ImportFrom))
        if isinstance(self.rule, Pattern):
            return any(isinstance(rule, PROCESS_WIDE) for rule in self.record.rules)
        return isinstance(self.rule, PROCESS_WIDE) or isinstance(self.site.node, ast.alias)

    @property
    def name(self) -> str:
        """What a person would call the place."""
        if isinstance(self.rule, Translated):
            return (
                "/" if self.rule.helper == "div" else "." * self.rule.on_receiver + (self.site.spelling or "Python 2")
            )
        return self.site.name or (f".{self.site.spelling}" if isinstance(self.rule, METHODS) else self.rule.target)

    @property
    def is_async(self) -> bool:
        return isinstance(self.rule, Syntax) and self.rule.target == "async="

    @property
    def is_torch_async(self) -> bool:
        """Whether this `async` is given to such a method as `cuda`, or taken by the project's own of that name."""
        if isinstance(self.site.node, ast.keyword):
            return getattr(getattr(self.site.parent, "func", None), "attr", "") in TOOK_ASYNC
        function = self.site.scopes.enclosing(self.site.node, ast.FunctionDef)
        is_method = function is not None and isinstance(self.site.scopes.parents[function], ast.ClassDef)
        return (
            is_method and getattr(function, "name", "") in TOOK_ASYNC and not isinstance(self.site.node, ast.Attribute)
        )

    @property
    def edit(self) -> Optional[Edit]:
        edit = self.rule.edit
        if edit is None or self.is_computed:
            return None
        # A report names only a line, and any class may have a method of this name: the source itself must show it.
        conditions = [when for when in (self.rule.when, edit.when) if when]
        if not ((conditions or self.site.name) and all(when(self.site) for when in conditions)):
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
        if self.record.pins:
            return f"install {self.record.pins[0]}; see `torchcompat requirements`"
        if self.record.kind is Kind.EXPLAINED:
            return f"see `torchcompat explain {self.record.id}`"
        compiler = "" if self.is_process_wide else self.site.compiler
        return f"it is inside {compiler}, which `run` can't reach" if compiler else self.site.obstacle

    @property
    def flag(self) -> str:
        """The id of a flag that `run` may need here, depending on what a file holds; or ""."""
        if self.record.kind is not Kind.LOUD or self.site.name != self.rule.target:
            return ""
        rules = ((record, rule) for record, rule in _FLAG_RULES if rule.target == self.rule.target)
        return next((record.id for record, rule in rules if rule.when and rule.when(self.site) is MAYBE), "")

    @property
    def has_an_edit(self) -> bool:
        node = self.site.node
        if self.is_async:
            # An attribute may be set by its name, as argparse does, and a parameter given by its name in `**options`.
            is_quoted = any(literal(key) == "async" for table in self.site.scopes.nodes(ast.Dict) for key in table.keys)
            return self.is_torch_async or not (is_quoted or isinstance(node, ast.Attribute))
        if self.edit:
            return True
        if self.obstacle or (type(self.rule) is Pattern and not self.is_process_wide):
            return False
        # The edit spells the target twice.
        return not isinstance(node, ast.AugAssign) or isinstance(self.rule, Translated) or not has_effect(node.target)


def has_effect(node: ast.AST) -> bool:
    """Whether evaluating it twice may differ from evaluating it once."""
    return any(type(part).__name__ in ("Call", "NamedExpr", "Await", "Yield", "YieldFrom") for part in ast.walk(node))
