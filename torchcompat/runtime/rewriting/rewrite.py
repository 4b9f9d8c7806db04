"""Rewriting a project's syntax tree so that it consults `helpers.Helpers`, here called H.

====================  ===================================
written               runs as
====================  ===================================
``F.grid_sample``     ``H.swap("grid_sample", F.grid_sample)``
``x.view``            ``H.receiver("view", x).view``
``x.grid_sample``     ``H.holder("grid_sample", x).grid_sample``, where ``x`` was not imported
``x.view = f``        ``x.view = H.restored(f, x, "view")``
``a / b``             ``H.truediv(a, b)()``
``x[0]``              ``H.operand("data[0]", x)[0]``, and so for each of `source.forms`
====================  ===================================

Each operand is evaluated once and in Python's order. Built-in values skip the helpers: see `shortcut`.
"""

import ast
import contextlib
import functools
from typing import Any, Callable, Dict, Iterator, List

from torchcompat.runtime.rewriting import Targets, nodes, shortcut
from torchcompat.runtime.rewriting.jit import is_compiler
from torchcompat.runtime.rewriting.nodes import at, call
from torchcompat.runtime.rewriting.proofs import FileNames, Proof, Proofs, fields_with_nodes
from torchcompat.runtime.rewriting.temporaries import Temporaries
from torchcompat.source.forms import FUNCTION_NAMES, HOLDERS, Form, forms_in, has_slices, sign_of
from torchcompat.source.scopes import index_of

_INSPECTING = {"callable", "dir", "isinstance", "ismodule", "type"}  # `torch.fft` is wrapped, yet a module
_NOT_EVALUATED = {"annotation", "returns", "pattern", "type_params"}  # or, in a pattern, not as expressions
_CONSUMING = {"all", "any", "dict", "list", "max", "min", "set", "sorted", "sum", "tuple"}
_HOLDERS = frozenset(HOLDERS)
_LOOPS = {ast.For, ast.AsyncFor, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp}
# The inline tests make dense arithmetic ten times as large. A file of more nodes, some 10,000 ordinary lines, is most
# likely generated, and gets them only in its loops.
_MOST_NODES = 50_000


class Rewriter(ast.NodeTransformer):
    def __init__(self, tree: ast.AST, targets: Targets) -> None:
        self._targets = targets
        self._changed = targets.names | targets.methods
        self._file = FileNames(tree)
        self._proofs = Proofs(self._file, tree if isinstance(tree, ast.Module) else None)
        self._sees_any_name = self._file.has_star_import or isinstance(tree, ast.Expression)
        self._owner: type = ast.Module  # the kind of the scope
        self._temps = Temporaries(allowed=False)
        # Also false below a test of the whole expression, which has already sent scalars another way.
        self._adds_tests = self._file.size <= _MOST_NODES
        self._forms: Dict[ast.AST, List[Form]] = {}  # by their operands, until those are visited

    def visit(self, node: ast.AST) -> Any:
        kind: type = type(node)
        if not self._adds_tests and kind in _LOOPS:
            self._adds_tests = True
            result = self.visit(node)
            self._adds_tests = False
            return result
        if kind in _HOLDERS:
            for form in filter(self._may_act, forms_in(node, self._builtin_name)):
                forms = self._forms.setdefault(form.operand, [])
                forms.insert(0 if form.operand is node else len(forms), form)  # a result comes before its use
        # Not the base class's: on a constant it looks for deprecated methods, which costs more than all the rest.
        result = _visitor(kind)(self, node)
        return self._in_forms(self._forms.pop(node), result) if node in self._forms else result

    def generic_visit(self, node: Any) -> Any:
        kind: type = type(node)
        for field in fields_with_nodes(kind):
            value = getattr(node, field, None)
            if isinstance(value, ast.AST):
                if field not in _NOT_EVALUATED:
                    setattr(node, field, self.visit(value))
            elif type(value) is list and field not in _NOT_EVALUATED:
                setattr(node, field, self._visit_all(value))
        return node

    def _visit_all(self, parts: List[Any]) -> List[Any]:
        visited: List[Any] = []
        for part in parts:
            result = self.visit(part) if isinstance(part, ast.AST) else part
            visited.extend(result if type(result) is list else [result])
        return visited

    # Scopes, and where they can have temporaries

    @contextlib.contextmanager
    def _using(self, temps: Temporaries) -> Iterator[Temporaries]:
        outer, self._temps = self._temps, temps
        yield temps
        self._temps = outer

    def _without_temporaries(self, node: ast.AST) -> Any:
        with self._using(Temporaries(allowed=False)):
            return self.generic_visit(node)

    def _FunctionDef(self, node: Any) -> Any:
        decorators = getattr(node, "decorator_list", ())
        if any(is_compiler(getattr(decorator, "func", decorator), self._file.imported) for decorator in decorators):
            return node
        outer, body = (self._proofs, self._owner), node.body
        is_class = isinstance(node, ast.ClassDef)
        inner = Proofs(self._file, None if is_class else node)
        # Python refuses `:=` in a lambda that is part of a comprehension's iterable.
        is_allowed = not inner.is_inspected and (isinstance(body, list) or self._temps.allowed) and not is_class
        node.body = []
        self._without_temporaries(node)  # decorators, defaults and bases belong to the outer scope
        self._proofs, self._owner = inner, type(node)
        with self._using(Temporaries(allowed=is_allowed)):
            node.body = self._visit_all(body) if isinstance(body, list) else self.visit(body)
        self._proofs, self._owner = outer
        return node

    _AsyncFunctionDef = _ClassDef = _Lambda = _FunctionDef
    _TypeAlias = _without_temporaries

    def _For(self, node: ast.stmt) -> Any:
        if self._owner is not ast.Module or self._temps.allowed or self._file.inspected:
            return self.generic_visit(node)
        with self._using(Temporaries(allowed=True)) as temps:
            return temps.deleted_after(self.generic_visit(node))

    _While = _For

    def _GeneratorExp(self, node: ast.GeneratorExp) -> Any:
        """One that is kept for later would share the temporaries of a function that has gone on."""
        return self.generic_visit(node) if hasattr(node, "is_consumed") else self._without_temporaries(node)

    def _comprehension(self, node: ast.comprehension) -> ast.AST:
        with self._using(Temporaries(allowed=False)):  # Python refuses `:=` here
            node.target, node.iter = self.visit(node.target), self.visit(node.iter)
        node.ifs = self._visit_all(node.ifs)
        return node

    # Names and methods

    def _Attribute(self, node: ast.Attribute) -> ast.AST:
        name, is_imported = node.attr, self._is_imported(node.value)
        node.value = self.visit(node.value)
        if name not in self._changed or not isinstance(node.ctx, ast.Load):
            return node
        if not is_imported:
            helper = "holder" if name in self._targets.names else "receiver"
            node.value = self._form(node.value, [], lambda value: call(helper, value, name, value))
            return node
        if name in self._targets.methods:
            node.value = call("receiver", node.value, name, node.value)
        return call("swap", node, name, node) if name in self._targets.names else node

    def _is_imported(self, node: ast.AST) -> bool:
        """Whether `node` is an imported name, or a dotted name that begins with one."""
        while isinstance(node, ast.Attribute):
            node = node.value
        return isinstance(node, ast.Name) and node.id in self._file.imported

    def _Name(self, node: ast.Name) -> ast.AST:
        is_imported = self._sees_any_name or node.id in self._file.imported
        if node.id in self._targets.names and is_imported and isinstance(node.ctx, ast.Load):
            return call("swap", node, node.id, node)
        return node

    def _Assign(self, node: ast.Assign) -> ast.AST:
        """What the project saved from a library and puts back there must not bring the shims along."""
        target: Any = node.targets[0]
        holder = target.value if getattr(target, "attr", None) in self._changed and len(node.targets) == 1 else None
        can_repeat = isinstance(holder, ast.Name) or (holder is not None and self._is_imported(holder))
        self.generic_visit(node)
        if can_repeat:
            node.value = call("restored", node.value, node.value, target.value, target.attr)
        return node

    def _ImportFrom(self, node: ast.ImportFrom) -> List[ast.AST]:
        statements: List[ast.AST] = [node]
        for alias in node.names:
            if alias.name == "*" and not node.level:
                statements.append(at(node, ast.Expr(call("after_star_import", node, node.module))))
            elif alias.asname and alias.asname != alias.name and alias.name in self._targets.names:
                # Other files may import the alias, and they cannot know what it stands for.
                value = call("swap", node, alias.name, nodes.load(alias.asname, node))
                statements.append(nodes.assign(alias.asname, value, node))
        return statements

    def _Call(self, node: ast.Call) -> ast.AST:
        called = self._builtin_name(node.func)
        compiles = is_compiler(node.func, self._file.imported)
        is_lookup = isinstance(node.func, ast.Attribute) and node.func.attr == "get" and _is_namespace(node.func.value)
        inspects = _last_name(node.func) in _INSPECTING and any(
            _last_name(argument) in self._changed for argument in node.args[:1]
        )
        if node.args and (called in _CONSUMING and not self._file.has_star_import):
            vars(node.args[0])["is_consumed"] = True
        self.generic_visit(node)
        if inspects:
            node.args[0] = call("unwrapped", node.args[0], node.args[0])
        elif called in ("getattr", "setattr"):  # a star import may have brought another function of that name
            node.func = call("builtin", node.func, node.func)
        elif is_lookup:
            return call("swap_by_own_name", node, node)
        elif node.args and not isinstance(node.args[0], ast.Starred):
            if called in ("eval", "exec") and len(node.args) == 1:  # given globals of its own, it may lack builtins
                node.args[0] = call("compile_text", node, node.args[0], called, nodes.load(called, node))
            elif compiles:
                node.args[0] = call("as_written", node, node.args[0])
        return node

    # Operators

    def _Compare(self, node: ast.Compare) -> ast.AST:
        sides = shortcut.operands_of(node)
        if all(isinstance(op, (ast.Is, ast.IsNot)) for op in node.ops) and self._changed & set(map(_last_name, sides)):
            return shortcut.with_operands(node, [call("unwrapped", side, self.visit(side)) for side in sides])
        return self._BinOp(node)

    def _BinOp(self, node: Any) -> ast.AST:
        """This leaves `node` as it is where it has only variables and constants, so that it can serve twice."""
        sign, operands = sign_of(node), shortcut.operands_of(node)
        if not self._may_be_changed(sign, *operands):
            return shortcut.with_operands(node, self._visit_all(operands))
        if not self._adds_tests:
            return shortcut.through_helper(sign, node, *self._visit_all(operands))
        variables = shortcut.unproved_variables(node, self._proofs)
        if variables:
            self._adds_tests = False
            rewritten = shortcut.through_helper(sign, node, *self._visit_all(operands))
            self._adds_tests = True
            return shortcut.on_variables(variables, node, rewritten)
        leaves = shortcut.leaves_of(node, self._is_changed) if self._temps.allowed_inline else []
        if shortcut.is_worth_one_test(node, leaves):
            with self._temps.reserve(len(leaves)):
                visited = {leaf: self.visit(leaf) for leaf in leaves}
            return shortcut.expression(node, visited, self._is_stable, self._temps)
        proved = [self._proofs.of(operand) is Proof.NUMBER for operand in operands]
        with self._temps.reserve(1):
            operands = self._visit_all(operands)
        return shortcut.operation(sign, node, operands, proved, self._temps)

    _UnaryOp = _BinOp

    def _AugAssign(self, node: Any) -> Any:
        sign, target = sign_of(node), node.target
        if not self._may_be_changed(sign, target, node.value) or getattr(target, "attr", "").endswith("__"):
            return self.generic_visit(node)
        is_variable = isinstance(target, ast.Name)
        is_sliced = isinstance(target, ast.Subscript) and has_slices(index_of(target))  # no variable can hold that
        with self._temps.reserve(3):
            self.generic_visit(node)
        if self._adds_tests and is_variable and self._is_stable(target.id):
            return shortcut.update_variable(sign, node, target.id, self._temps)
        if self._adds_tests and self._temps.allowed and not is_sliced:
            return shortcut.update_place(sign, node, self._is_stable, self._temps)
        if is_variable:
            value = shortcut.through_helper(sign, node, nodes.load(target.id, target), node.value)
            return at(node, ast.Assign([target], value))
        target.value = call("Target", target, target.value, nodes.helper(FUNCTION_NAMES[sign], target))
        return node

    def _is_stable(self, name: str) -> bool:
        """Whether no call can rebind the variable, so that it may be read later than Python reads it."""
        if self._owner is ast.Module:
            return not (self._file.has_star_import or name in self._file.shared)  # in a notebook, another cell might
        return self._owner is not ast.ClassDef and name in self._proofs.own

    def _is_changed(self, node: ast.expr) -> bool:
        return self._may_be_changed(sign_of(node), *shortcut.operands_of(node))

    def _may_be_changed(self, sign: str, *operands: ast.AST) -> bool:
        if sign not in self._targets.forms:
            return False
        proofs = [self._proofs.of(operand) for operand in operands]
        return None in proofs and Proof.NO_NUMBER not in proofs

    # Indexing, iterating and unpacking

    def _Subscript(self, node: ast.Subscript) -> ast.AST:
        is_lookup = isinstance(node.ctx, ast.Load) and _is_namespace(node.value)
        self.generic_visit(node)
        return call("swap_by_own_name", node, node) if is_lookup else node

    def _may_act(self, form: Form) -> bool:
        if form.name not in self._targets.forms or form.obstacle or self._proofs.of(form.operand):
            return False
        proofs = [self._proofs.of(key) for key in form.keys]
        return not proofs or None in proofs or (Proof.NO_NUMBER in proofs and form.name == "x[i]")

    def _in_forms(self, forms: List[Form], operand: ast.expr) -> Any:
        def wrap(value: ast.expr) -> ast.expr:
            for form in forms:
                value = call("operand", operand, form.name, value, *self._details(form))
            return value

        if any(form.name == "number.item" for form in forms):  # the one form that is about built-in values
            return wrap(operand)
        keys = [key for form in forms for key in form.keys if self._proofs.of(key) is not Proof.NUMBER]
        can_test = all(form.keys for form in forms) and all(isinstance(key, ast.Name) for key in keys)
        return self._form(operand, sorted(set(map(_last_name, keys))) if can_test else [], wrap)

    def _form(self, operand: ast.expr, keys: List[str], wrap: Callable[[ast.expr], ast.expr]) -> ast.expr:
        return shortcut.form(operand, keys, wrap, self._temps) if self._adds_tests else wrap(operand)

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


@functools.lru_cache(maxsize=None)
def _visitor(kind: type) -> Callable[[Rewriter, Any], Any]:
    return getattr(Rewriter, f"_{kind.__name__}", Rewriter.generic_visit)


def _last_name(node: ast.AST) -> str:
    return getattr(node, "attr", getattr(node, "id", ""))


def _is_namespace(node: ast.AST) -> bool:
    """Whether `node` is ``module.__dict__``, ``vars(module)`` or ``globals()``."""
    if isinstance(node, ast.Call):
        return getattr(node.func, "id", "") in ("vars", "globals", "locals")
    return getattr(node, "attr", "") == "__dict__"
