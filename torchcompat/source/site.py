"""A place in the source, and the questions that a rule's `when` can ask about it."""

import ast
from typing import Any, List, Optional

from torchcompat.source.handlers import Guard, guards
from torchcompat.source.inference import Inference
from torchcompat.source.scopes import FUNCTIONS, literal
from torchcompat.source.value import Value

_SCRIPTS = ("torch.jit.script", "torch.jit.script_method")
_OTHER_COMPILERS = ("numba.", "triton.")


class Site:
    def __init__(self, node: ast.AST, inference: Inference, name: str = "", obstacle: str = "") -> None:
        self.obstacle = obstacle  # why no shim can act here, if its form says so
        self.node = node
        self.name = name  # the dotted name that `node` stands for, if any
        self.inference = inference
        self.names = inference.names
        self.scopes = inference.scopes

    literal = staticmethod(literal)

    def at(self, node: ast.AST) -> "Site":
        return Site(node, self.inference, self.names.public(node))

    @property
    def parent(self) -> Optional[ast.AST]:
        return self.scopes.parents.get(self.node)

    @property
    def spelling(self) -> str:
        """The last identifier of a name or method."""
        return str(getattr(self.node, "attr", None) or getattr(self.node, "id", ""))

    @property
    def call(self) -> Optional[ast.Call]:
        """The call of this name or method, or for a base class that of ``super().__init__``. Else None."""
        parent = self.parent
        if isinstance(parent, ast.ClassDef) and self.node in parent.bases:
            calls = (site.call for site in self.calls_of("__init__") if site.receiver.made_by == "builtins.super")
            return next((call for call in calls if call and self.scopes.enclosing(call, ast.ClassDef) is parent), None)
        return parent if isinstance(parent, ast.Call) and parent.func is self.node else None

    @property
    def operand(self) -> Value:
        """What a `Syntax` rule's form works on: the `x` of ``for row in x``."""
        return self.inference.of(self.node)

    @property
    def receiver(self) -> Value:
        """The `x` of ``x.method``."""
        return self.inference.of(self.node.value if isinstance(self.node, ast.Attribute) else None)

    @property
    def operand_nodes(self) -> List[ast.expr]:
        node = self.node
        if isinstance(node, ast.BinOp):
            return [node.left, node.right]
        if isinstance(node, ast.AugAssign):
            return [node.target, node.value]
        if isinstance(node, ast.UnaryOp):
            return [node.operand]
        if isinstance(node, ast.Compare):
            return [node.left, *node.comparators]
        arguments = self.call.args if self.call else []
        return [node.value, *arguments] if isinstance(node, ast.Attribute) and not self.name else arguments

    @property
    def left(self) -> Value:
        """The first operand: the `a` of ``a + b``, of ``a.add(b)`` and of ``torch.add(a, b)``."""
        return self.inference.of(next(iter(self.operand_nodes), None))

    @property
    def right(self) -> Value:
        return self.inference.of(next(iter(self.operand_nodes[1:]), None))

    @property
    def chained(self) -> str:
        """The `m` of ``this_call(...).m``, or ""."""
        outer = self.scopes.parents.get(self.call or self.node)
        return outer.attr if isinstance(outer, ast.Attribute) else ""

    def argument(self, keyword: str, position: Optional[int] = None) -> Optional[ast.expr]:
        if not self.call:
            return None
        if position is not None and position < len(self.call.args):
            return self.call.args[position]
        return next((word.value for word in self.call.keywords if word.arg == keyword), None)

    def passes(self, *keywords: str) -> bool:
        return any(self.argument(keyword) for keyword in keywords)

    def lacks(self, keyword: str, position: Optional[int] = None) -> bool:
        """Whether this is a call that visibly leaves an argument out."""
        if not self.call or self.argument(keyword, position):
            return False
        has_star = position is not None and any(isinstance(argument, ast.Starred) for argument in self.call.args)
        return not has_star and all(word.arg for word in self.call.keywords)

    def value(self, keyword: str, position: Optional[int] = None) -> Value:
        return self.inference.of(self.argument(keyword, position))

    def constant(self, keyword: str, position: Optional[int] = None) -> Any:
        """An argument that is spelled out, a tuple for a tuple or list; `...` if it is absent or computed."""
        node = self.inference.definition(self.argument(keyword, position))
        return tuple(map(literal, node.elts)) if isinstance(node, (ast.Tuple, ast.List)) else literal(node)

    def mentions(self, node: Optional[ast.AST], *words: str, whole: bool = False) -> bool:
        """Whether a name or a string within `node` holds one of `words`, or is one if `whole`, in any case."""
        for inner in ast.walk(node) if node else ():
            text = getattr(inner, "id", None) or getattr(inner, "attr", None) or literal(inner)
            if isinstance(text, str) and any(word == text.lower() if whole else word in text.lower() for word in words):
                return True
        return False

    def uses(self) -> List["Site"]:
        """This expression, and each read of the variable or field that it is assigned to."""
        targets = getattr(self.parent, "targets", ())
        names = (name for target in targets for name in self.names.spelled(self.at(target).spelling))
        reads = (name for name in names if isinstance(getattr(name, "ctx", None), ast.Load))
        return [self, *(self.at(name) for name in reads if self.inference.definition(name) is self.node)]

    def calls_of(self, method: str) -> List["Site"]:
        """Each ``x.method(...)`` in the file."""
        sites = map(self.at, self.names.spelled(method))
        return [
            site
            for site in sites
            if isinstance(site.node, ast.Attribute) and isinstance(site.parent, ast.Call) and site.call
        ]

    def calls_of_instance(self) -> List["Site"]:
        """Each call in the file of an object of the class that is named here."""
        return [self.at(function) for function in self.inference.called_instances().get(self.name, ())]

    def file_has(self, *identifiers: str) -> bool:
        return any(map(self.names.spelled, identifiers))

    def file_uses(self, dotted: str) -> bool:
        return any(self.names.of(node) == dotted for node in self.names.spelled(dotted.rpartition(".")[2]))

    def file_imports(self, package: str) -> bool:
        return package in self.names.packages

    @property
    def is_guarded(self) -> bool:
        """Whether the author has allowed for this name's absence, by a version test or by another import."""
        of_imports = (Guard.CAUGHT, Guard.FALLBACK) if isinstance(self.node, ast.alias) else ()
        return not guards(self.node, self.scopes).isdisjoint((Guard.VERSION_TEST, Guard.TYPE_CHECKING, *of_imports))

    @property
    def compiler(self) -> str:
        """What compiles the function around this place from its source on disk, such as "torch.jit.script"."""
        inner = self.node
        for outer in self.scopes.ancestors(self.node):
            if isinstance(outer, (*FUNCTIONS, ast.ClassDef)) and inner not in outer.decorator_list:
                for user in (*outer.decorator_list, *self.names.given_to(outer)):
                    name = self.names.of(user.func if isinstance(user, ast.Call) else user)
                    if name in _SCRIPTS or name.startswith(_OTHER_COMPILERS):
                        return name
            inner = outer
        return ""
