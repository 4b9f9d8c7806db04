"""Which names an edit may rely on in a file, and which it may add."""

import ast
from collections import defaultdict
from typing import AbstractSet, DefaultDict, List, Optional

from torchcompat.source.names import Names
from torchcompat.source.scopes import bound_name


class Namespace:
    """It ignores scopes: a name that is bound anywhere in the file counts as bound everywhere."""

    def __init__(self, names: Names, in_importers: Optional[AbstractSet[str]]) -> None:
        self._names = names
        self._scopes = scopes = names.scopes
        self.is_exported = in_importers is not None  # by a star import elsewhere
        self.in_importers = in_importers or frozenset()
        self._read = {name.id for name in scopes.nodes(ast.Name)}
        self._binders: DefaultDict[str, List[ast.AST]] = defaultdict(list)
        for node in scopes.parents:
            if isinstance(node, ast.alias):
                self._binders[bound_name(node)].append(node)
            elif isinstance(node, ast.arg):
                self._binders[node.arg].append(node)
            elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
                self._binders[node.id].append(node)
            elif isinstance(getattr(node, "name", None), str):  # a function, a class, `except ... as`, a capture
                self._binders[getattr(node, "name", "")].append(node)

    def is_free(self, name: str) -> bool:
        return not (name in self._read or self._binders[name] or name in self.in_importers)

    def is_builtin(self, name: str) -> bool:
        """Whether nothing hides a builtin. Any star import can: torch's brings `int` and `float`."""
        return not (self._binders[name] or self._names.starred)

    def can_import(self, dotted: str, name: str) -> bool:
        """Whether `name` can be bound to `dotted` without changing what it means to other code."""
        binders = self._binders[name]
        return all(self._meaning(binder) == dotted for binder in binders) if binders else self.is_free(name)

    def import_of(self, node: ast.AST) -> Optional[ast.alias]:
        """The import that is sure to have given a dotted name its first part, and to have run before it is used."""
        while isinstance(node, ast.Attribute):
            node = self._names.inside_old(node.value) or node.value
        binding = self._scopes.binding(node) if isinstance(node, ast.Name) else None
        if not isinstance(binding, ast.alias):
            return None
        imports = [binder for binder in self._binders[bound_name(binding)] if isinstance(binder, ast.alias)]
        if len(set(map(self._meaning, imports))) > 1:
            return None
        top = self._scopes.tree
        at_top = (alias for alias in imports if self._scopes.parents[self._scopes.parents[alias]] is top)
        line = getattr(node, "lineno", 0)
        earlier = (alias for alias in at_top if getattr(self._scopes.parents[alias], "lineno", 0) <= line)
        is_local = self._scopes.parents[self._scopes.parents[binding]] in self._scopes.ancestors(node)
        return next(earlier, binding if len(imports) == 1 or is_local else None)

    def _meaning(self, binder: ast.AST) -> str:
        if not isinstance(binder, ast.alias):
            return ""
        is_plain = isinstance(self._scopes.parents[binder], ast.Import) and not binder.asname
        return bound_name(binder) if is_plain else self._names.imported(binder)
