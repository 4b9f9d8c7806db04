"""What a script does when it is merely imported, as it is by each worker on Windows and macOS."""

import ast
from typing import Iterator, List, Set

from torchcompat.source.scopes import FUNCTIONS, Scopes, literal

_ITERATING = ("iter", "list")
_ONLY_LOOKING = ("len", "print", "type", "isinstance")


class OnImport:
    """The code outside `if __name__ == "__main__"`, and that of the file's functions which it calls."""

    def __init__(self, scopes: Scopes) -> None:
        self._scopes = scopes
        self._functions = {node.name: node for node in scopes.tree.body if isinstance(node, FUNCTIONS)}
        self._nodes: List[ast.AST] = []
        called: Set[str] = set()
        pending: List[ast.AST] = [*scopes.tree.body]
        while pending:
            node = pending.pop()
            if isinstance(node, ast.If) and _tests_for_main(node.test):
                continue
            self._nodes.append(node)
            if not isinstance(node, (*FUNCTIONS, ast.Lambda)):
                pending += ast.iter_child_nodes(node)
            name = _callee(node)
            if name in self._functions and name not in called:
                called.add(name)
                pending += self._functions[name].body

    def runs(self, node: ast.AST) -> bool:
        return node in self._nodes

    def iterates(self, maker: ast.AST) -> bool:
        """Whether what `maker` makes is looped over, or is handed to a function of another file."""
        if not self.runs(maker):
            return False
        names: Set[str] = set()  # that hold it, or return it

        def holds(value: ast.AST) -> bool:
            return any(node is maker or getattr(node, "id", None) in names for node in _parts(value))

        known = -1
        while known < len(names):
            known = len(names)
            for node in self._nodes:
                if isinstance(node, (ast.For, ast.comprehension)) and holds(node.iter):
                    return True
                if isinstance(node, ast.Assign) and holds(node.value):
                    targets = (part for target in node.targets for part in ast.walk(target))
                    names.update(target.id for target in targets if isinstance(target, ast.Name))
                elif isinstance(node, ast.Return) and node.value and holds(node.value):
                    names.add(getattr(self._scopes.enclosing(node, ast.FunctionDef), "name", ""))
                elif isinstance(node, ast.Call) and any(map(holds, [*node.args, *node.keywords])):
                    name = _callee(node)
                    if name in self._functions:
                        given = zip(self._functions[name].args.args, node.args)
                        names.update(parameter.arg for parameter, value in given if holds(value))
                        names.update(word.arg for word in node.keywords if word.arg and holds(word))
                    elif name in _ITERATING or self._is_for_its_effect(node):
                        return True
        return False

    def _is_for_its_effect(self, call: ast.Call) -> bool:
        """As ``train(model, loader)`` is, alone or in the loop over epochs; `loaders.append(loader)` is not."""
        if getattr(call.func, "attr", _callee(call)) in (*_ONLY_LOOKING, "append"):
            return False
        return isinstance(self._scopes.parents[call], ast.Expr) or bool(self._scopes.enclosing(call, ast.For))


def _parts(node: ast.AST) -> Iterator[ast.AST]:
    """Except those in `len(loader)` and `loader.dataset`."""
    pending = [node]
    while pending:
        node = pending.pop()
        if _callee(node) not in _ONLY_LOOKING and getattr(node, "attr", "") not in ("dataset", "batch_size", "sampler"):
            yield node
            pending += ast.iter_child_nodes(node)


def _callee(node: ast.AST) -> str:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def _tests_for_main(test: ast.AST) -> bool:
    return any(literal(node) == "__main__" for node in ast.walk(test))
