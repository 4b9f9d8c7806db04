"""Rewriting a project's syntax tree so that it consults `helpers.Helpers`, here called H.

====================  ===================================
written               runs as
====================  ===================================
``F.grid_sample``     ``H.swap("grid_sample", F.grid_sample)``
``x.view``            ``H.receiver("view", x).view``
``a / b``             ``H.truediv(a, b)()``
``x[0]``              ``H.operand("data[0]", x)[0]``, and so for each of `source.forms`
====================  ===================================

Each operand is evaluated once and in Python's order, and each new node takes the position of the one that it replaces.
Arithmetic on bare variables also keeps its written form, which runs if they all hold Python numbers.
"""

import ast
from typing import Any, Dict, FrozenSet, List, NamedTuple, TypeVar

from torchcompat.runtime import HELPERS, shortcut
from torchcompat.runtime.jit import is_compiler
from torchcompat.runtime.proofs import FileNames, Proof, Scope
from torchcompat.source.forms import FUNCTION_NAMES, HOLDERS, Form, forms_in, sign_of

Node = TypeVar("Node", bound=ast.AST)

_INSPECTING = {"callable", "dir", "isinstance", "ismodule", "type"}  # `torch.fft` is wrapped, yet a module
_NOT_EVALUATED = {"annotation", "returns", "pattern", "type_params"}  # or, in a pattern, not as expressions


class Targets(NamedTuple):
    names: FrozenSet[str]
    methods: FrozenSet[str]
    forms: FrozenSet[str]


class Rewriter(ast.NodeTransformer):
    def __init__(self, tree: ast.AST, targets: Targets) -> None:
        self._targets = targets
        self._file = FileNames(tree)
        self._scope = Scope(self._file, tree if isinstance(tree, ast.Module) else None)
        self._sees_any_name = self._file.has_star_import or isinstance(tree, ast.Expression)
        self._is_in_shortcut = False
        self._forms: Dict[ast.AST, List[Form]] = {}  # by their operands, until those are visited

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, HOLDERS):
            for form in filter(self._may_act, forms_in(node, self._builtin_name)):
                self._forms.setdefault(form.operand, []).append(form)
        # Not the base class's: on a constant it looks for deprecated methods, which costs more than all the rest.
        result = getattr(self, f"_{type(node).__name__}", self.generic_visit)(node)
        for form in self._forms.pop(node, ()):
            result = _helper("operand", node, form.name, result, *self._details(form))
        return result

    def generic_visit(self, node: Any) -> Any:
        for field in node._fields:
            value = getattr(node, field, None)
            if isinstance(value, ast.AST):
                if field not in _NOT_EVALUATED:
                    setattr(node, field, self.visit(value))
            elif type(value) is list and field not in _NOT_EVALUATED:
                setattr(node, field, self._visit_all(value))
        return node

    def _visit_all(self, nodes: List[Any]) -> List[Any]:
        visited: List[Any] = []
        for node in nodes:
            result = self.visit(node) if isinstance(node, ast.AST) else node
            visited.extend(result if type(result) is list else [result])
        return visited

    # Scopes

    def _FunctionDef(self, node: Any) -> ast.AST:
        decorators = getattr(node, "decorator_list", ())
        if any(is_compiler(getattr(decorator, "func", decorator), self._file.imported) for decorator in decorators):
            return node  # type: ignore[no-any-return]
        outer, body = self._scope, node.body
        inner = Scope(self._file, None if isinstance(node, ast.ClassDef) else node)
        node.body = []
        self.generic_visit(node)  # decorators, defaults and bases belong to the outer scope
        self._scope = inner
        node.body = self._visit_all(body) if isinstance(body, list) else self.visit(body)
        self._scope = outer
        return node  # type: ignore[no-any-return]

    _AsyncFunctionDef = _ClassDef = _Lambda = _FunctionDef

    # Names and methods

    def _Attribute(self, node: ast.Attribute) -> ast.AST:
        node.value = self.visit(node.value)
        if not isinstance(node.ctx, ast.Load):
            return node
        if node.attr in self._targets.methods:
            node.value = _helper("receiver", node.value, node.attr, node.value)
        return _helper("swap", node, node.attr, node) if node.attr in self._targets.names else node

    def _Name(self, node: ast.Name) -> ast.AST:
        is_imported = self._sees_any_name or node.id in self._file.imported
        if node.id in self._targets.names and is_imported and isinstance(node.ctx, ast.Load):
            return _helper("swap", node, node.id, node)
        return node

    def _ImportFrom(self, node: ast.ImportFrom) -> List[ast.AST]:
        statements: List[ast.AST] = [node]
        for alias in node.names:
            if alias.name == "*" and not node.level:
                statements.append(_at(node, ast.Expr(_helper("after_star_import", node, node.module))))
            elif alias.asname not in (None, alias.name) and alias.name in self._targets.names:
                # Other files may import the alias, and they cannot know what it stands for.
                value = _helper("swap", node, alias.name, _at(node, ast.Name(str(alias.asname), ast.Load())))
                statements.append(_at(node, ast.Assign([_at(node, ast.Name(str(alias.asname), ast.Store()))], value)))
        return statements

    def _Call(self, node: ast.Call) -> ast.AST:
        called = self._builtin_name(node.func)
        compiles = is_compiler(node.func, self._file.imported)
        is_lookup = isinstance(node.func, ast.Attribute) and node.func.attr == "get" and _is_namespace(node.func.value)
        inspects = _last_name(node.func) in _INSPECTING and any(
            _last_name(argument) in self._targets.names for argument in node.args[:1]
        )
        self.generic_visit(node)
        if inspects:
            node.args[0] = _helper("unwrapped", node.args[0], node.args[0])
        elif called == "getattr":
            node.func = _at(node.func, ast.Attribute(_at(node, ast.Name(HELPERS, ast.Load())), "getattr", ast.Load()))
        elif is_lookup:
            return _helper("swap_by_own_name", node, node)
        elif node.args and not isinstance(node.args[0], ast.Starred):
            if called in ("eval", "exec") and len(node.args) == 1:  # given globals of its own, it may lack builtins
                node.args[0] = _helper("compile_text", node, node.args[0], called)
            elif compiles:
                node.args[0] = _helper("as_written", node, node.args[0])
        return node

    def _Compare(self, node: ast.Compare) -> ast.AST:
        names = {_last_name(side) for side in (node.left, *node.comparators)}
        sign = sign_of(node)
        is_changed = self._may_be_changed(sign, node.left, *node.comparators)
        self.generic_visit(node)
        if is_changed:
            return _operation(sign, node, node.left, *node.comparators)
        if names & self._targets.names and all(isinstance(op, (ast.Is, ast.IsNot)) for op in node.ops):
            node.left = _helper("unwrapped", node.left, node.left)
            node.comparators = [_helper("unwrapped", side, side) for side in node.comparators]
        return node

    # Operators

    def _BinOp(self, node: ast.BinOp) -> ast.AST:
        sign = sign_of(node)
        is_changed = self._may_be_changed(sign, node.left, node.right)
        if is_changed and self._has_shortcut(node):
            return self._with_shortcut(node)
        node.left, node.right = self.visit(node.left), self.visit(node.right)
        return _operation(sign, node, node.left, node.right) if is_changed else node

    def _UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        sign = sign_of(node)
        is_changed = self._may_be_changed(sign, node.operand)
        if is_changed and self._has_shortcut(node):
            return self._with_shortcut(node)
        node.operand = self.visit(node.operand)
        return _operation(sign, node, node.operand) if is_changed else node

    def _AugAssign(self, node: ast.AugAssign) -> ast.AST:
        sign, target = sign_of(node), node.target
        is_changed = self._may_be_changed(sign, target, node.value) and not getattr(target, "attr", "").endswith("__")
        if is_changed and self._has_shortcut(node):
            return self._with_shortcut(node)
        self.generic_visit(node)
        if is_changed and isinstance(target, ast.Name):
            before = _at(target, ast.Name(target.id, ast.Load()))
            return _at(node, ast.Assign([target], _operation(sign, node, before, node.value)))
        if is_changed and not isinstance(target, ast.Name):
            target.value = _helper("Target", target, target.value, _helper(FUNCTION_NAMES[sign], target).func)
        return node

    def _has_shortcut(self, node: ast.AST) -> bool:
        return not self._is_in_shortcut and bool(shortcut.unproved_variables(node, self._scope))

    def _with_shortcut(self, node: Any) -> ast.AST:
        tests: List[ast.expr] = []
        for name in shortcut.unproved_variables(node, self._scope) or ():
            kind = _helper("type", node, _at(node, ast.Name(name, ast.Load())))
            tests.append(_at(node, ast.Compare(kind, [ast.In()], [_helper("numbers", node).func])))
        test = tests[0] if len(tests) == 1 else _at(node, ast.BoolOp(ast.And(), tests))
        self._is_in_shortcut = True
        rewritten = self.visit(shortcut.copy_of(node))
        self._is_in_shortcut = False
        if isinstance(node, ast.AugAssign):
            return _at(node, ast.If(test, [node], [rewritten]))
        return _at(node, ast.IfExp(test, node, rewritten))

    def _may_be_changed(self, sign: str, *operands: ast.AST) -> bool:
        if sign not in self._targets.forms:
            return False
        proofs = [self._scope.proof(operand) for operand in operands]
        return None in proofs and Proof.NO_NUMBER not in proofs

    # Indexing, iterating and unpacking

    def _Subscript(self, node: ast.Subscript) -> ast.AST:
        is_lookup = isinstance(node.ctx, ast.Load) and _is_namespace(node.value)
        self.generic_visit(node)
        return _helper("swap_by_own_name", node, node) if is_lookup else node

    def _may_act(self, form: Form) -> bool:
        if form.name not in self._targets.forms or form.obstacle or self._scope.proof(form.operand):
            return False
        proof = self._scope.proof(form.key)
        return proof is None or (proof is Proof.NO_NUMBER and form.name == "x[i]")

    def _details(self, form: Form) -> List[Any]:
        """For an unpacking, the number of its parts; for that and a loop, whether the file edits a part in place."""
        if form.target is None:
            return []
        is_edited = any(getattr(part, "id", None) in self._file.edited for part in ast.walk(form.target))
        parts = getattr(form.target, "elts", ())
        count = None if any(isinstance(part, ast.Starred) for part in parts) else len(parts)
        return [count, is_edited] if form.name == "unpack" else [is_edited]

    def _builtin_name(self, node: ast.AST) -> str:
        return node.id if isinstance(node, ast.Name) and node.id not in self._file.bound else ""


def _last_name(node: ast.AST) -> str:
    return getattr(node, "attr", getattr(node, "id", ""))


def _is_namespace(node: ast.AST) -> bool:
    """Whether `node` is ``module.__dict__``, ``vars(module)`` or ``globals()``."""
    if isinstance(node, ast.Call):
        return getattr(node.func, "id", "") in ("vars", "globals", "locals")
    return getattr(node, "attr", "") == "__dict__"


def _at(place: ast.AST, node: Node) -> Node:
    return ast.copy_location(node, place)


def _helper(name: str, place: ast.AST, *arguments: Any) -> ast.Call:
    function = _at(place, ast.Attribute(_at(place, ast.Name(HELPERS, ast.Load())), name, ast.Load()))
    # Python gives a method call the line on which its attribute ends; this keeps that the first line.
    function.end_lineno = function.lineno
    function.end_col_offset = function.col_offset + len(name)
    nodes = [value if isinstance(value, ast.expr) else _at(place, ast.Constant(value)) for value in arguments]
    return _at(place, ast.Call(function, nodes, []))


def _operation(sign: str, place: ast.AST, *operands: ast.AST) -> ast.Call:
    return _at(place, ast.Call(_helper(FUNCTION_NAMES[sign], place, *operands), [], []))
