"""Which library name, such as "torch.nn.functional.grid_sample", an expression stands for."""

import ast
import functools
import re
from collections import defaultdict
from operator import attrgetter
from typing import AbstractSet, Any, DefaultDict, Dict, List, Optional, Set, Type

from torchcompat.libraries import LIBRARIES
from torchcompat.source.scopes import Node, Scopes, bound_name

OLD = "torchcompat.old.Old"

_LONGEST_ALIAS_CHAIN = 50
_CUSTOMARY = {alias: name for row in LIBRARIES.values() for alias, name in row.aliases.items()}
_INNER_MODULE = "^(?:{})".format("|".join(row.reexports for row in LIBRARIES.values() if row.reexports))


@functools.lru_cache(maxsize=4096)
def public_name(dotted: str) -> str:
    """One spelling for a name that has several: "torch.nn.modules.loss.BCELoss" is "torch.nn.BCELoss"."""
    return re.sub(_INNER_MODULE, lambda match: "".join(match.groups("")), dotted)


class Names:
    def __init__(self, scopes: Scopes) -> None:
        self.scopes = scopes
        self.starred: List[ast.alias] = [alias for alias in scopes.nodes(ast.alias) if alias.name == "*"]
        imported = [self.imported(alias) for alias in scopes.nodes(ast.alias)]
        self.packages = {name.partition(".")[0] for name in imported}
        self._imports_old = any(name.startswith("torchcompat.old") for name in imported)
        self._known: Dict[ast.AST, str] = {}
        self._spellings: DefaultDict[str, List[Any]] = defaultdict(list)
        for kind, field in ((ast.Name, "id"), (ast.Attribute, "attr"), (ast.FunctionDef, "name"), (ast.alias, "name")):
            nodes = scopes.by_type.get(kind, ())
            for identifier, node in zip(map(attrgetter(field), nodes), nodes):
                self._spellings[identifier].append(node)
        self._receivers: Optional[Dict[Optional[ast.AST], List[ast.expr]]] = None

    def of(self, node: Optional[ast.AST], depth: int = 0) -> str:
        """The dotted name of `node`, or "". A name that the file never binds counts as one of `builtins`."""
        if node is None or depth > _LONGEST_ALIAS_CHAIN:
            return ""
        if node not in self._known:
            self._known[node] = self._resolve(node, depth + 1)
        return self._known[node]

    def public(self, node: Optional[ast.AST]) -> str:
        return public_name(self.of(node))

    def imported(self, alias: ast.alias) -> str:
        """What an import names: "a.b" for ``import a.b`` and for ``from a import b``."""
        statement = self.scopes.parents[alias]
        if isinstance(statement, ast.ImportFrom):
            return "" if statement.level else f"{statement.module}.{alias.name}"
        return alias.name

    def may_be_aliases(self) -> Set[str]:
        """The variables that can stand for a library's name other than their own."""
        found = {*map(bound_name, self.scopes.nodes(ast.alias)), *(_CUSTOMARY if self.starred else ())}
        for statement in (*self.scopes.by_type[ast.Assign], *self.scopes.by_type[ast.AnnAssign]):
            value = statement.value
            if (isinstance(value, (ast.Name, ast.Attribute)) or self._imports_old) and self.of(value):
                targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
                found.update(target.id for target in targets if isinstance(target, ast.Name))
        return found

    def assigned(self, target: Optional[ast.AST]) -> Optional[ast.expr]:
        """The right side of ``target = ...``."""
        statement = self.scopes.parents.get(target) if isinstance(target, ast.expr) else None
        return statement.value if isinstance(statement, (ast.Assign, ast.AnnAssign)) else None

    def spelled(self, identifier: str) -> List[ast.AST]:
        """The variables, attributes, functions and imports that go by `identifier`."""
        return self._spellings.get(identifier, [])

    def spelled_as_any(self, identifiers: AbstractSet[str], kind: Type[Node]) -> List[Node]:
        groups = (nodes for identifier, nodes in self._spellings.items() if identifier in identifiers)
        return [node for nodes in groups for node in nodes if type(node) is kind]

    def given_to(self, definition: ast.AST) -> List[ast.expr]:
        """Each `f` of ``f(definition)``, and for a class of ``f(Definition())``."""
        if self._receivers is None:
            self._receivers = {}
            for call in self.scopes.nodes(ast.Call):
                first = call.args[0] if call.args else None
                first = first.func if isinstance(first, ast.Call) else first
                if isinstance(first, ast.Name):
                    self._receivers.setdefault(self.scopes.binding(first), []).append(call.func)
        return self._receivers.get(definition, [])

    def is_old(self, node: Optional[ast.AST]) -> bool:
        """Whether `node` names the `Old` object of a file that was fixed."""
        if not (self._imports_old and isinstance(node, ast.Name)):
            return False
        made = self.assigned(self.scopes.binding(node))
        spelled = getattr(made, "func", None)
        return getattr(spelled, "id", getattr(spelled, "attr", "")) == "Old" and self.of(spelled) == OLD

    def inside_old(self, node: Optional[ast.AST]) -> Optional[ast.expr]:
        """The `x` of ``old(x)`` or of ``old.syntax(form, x)``."""
        if not (isinstance(node, ast.Call) and node.args):
            return None
        if self.old_method(node) == "syntax" and len(node.args) > 1:
            return node.args[1]
        return node.args[0] if self.is_old(node.func) else None

    def old_method(self, call: ast.Call) -> str:
        """The `m` of ``old.m(...)``, or ""."""
        return call.func.attr if isinstance(call.func, ast.Attribute) and self.is_old(call.func.value) else ""

    def _resolve(self, node: ast.AST, depth: int) -> str:
        if isinstance(node, ast.Attribute):
            owner = self.of(node.value, depth)
            return f"{owner}.{node.attr}" if owner else ""
        if isinstance(node, ast.Name):
            binding = self.scopes.binding(node)
            if isinstance(binding, ast.alias):
                is_plain_import = isinstance(self.scopes.parents[binding], ast.Import) and not binding.asname
                return node.id if is_plain_import else self.imported(binding)
            if binding is None:
                return (self.starred and _CUSTOMARY.get(node.id)) or f"builtins.{node.id}"
            return self.of(self.assigned(binding), depth)
        return self.of(self.inside_old(node), depth)
