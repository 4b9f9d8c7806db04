"""Every place in a file that a rule could be about, likely or not."""

import ast
import functools
from collections import defaultdict
from typing import AbstractSet, DefaultDict, FrozenSet, Iterator, List, Set, Tuple, Union

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import (
    Member,
    Method,
    Operator,
    Pattern,
    Rename,
    Replaced,
    Rule,
    Setting,
    Syntax,
    Wrapped,
)
from torchcompat.source.inference import Inference
from torchcompat.source.names import public_name
from torchcompat.source.parsing import ASYNC_KEYWORD
from torchcompat.source.scopes import index_of, items_by_mask, literal
from torchcompat.source.site import Site

_SIGNS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.Invert: "~",
    ast.USub: "neg",
}

_ONLY_INSPECT = ("builtins.hasattr", "builtins.setattr", "builtins.dir", "builtins.print", "importlib.reload")
_RESHAPING = ("resize_", "resize_as_", "set_", "squeeze_", "unsqueeze_", "t_", "transpose_")

Entry = Tuple[Break, Rule]
Place = Tuple[Break, Rule, Site]


class _Index:
    """The catalog's rules, by what is looked up for each node."""

    def __init__(self, ids: FrozenSet[str]) -> None:
        self.names: DefaultDict[str, List[Entry]] = defaultdict(list)
        self.modules: DefaultDict[str, List[Entry]] = defaultdict(list)
        self.methods: DefaultDict[str, List[Entry]] = defaultdict(list)
        self.forms: DefaultDict[str, List[Entry]] = defaultdict(list)
        self.node_types: DefaultDict[type, List[Entry]] = defaultdict(list)
        for record in BREAKS.values():
            for rule in record.rules if record.id in ids else ():
                self._list_for(rule).append((record, rule))
                if isinstance(rule, (Replaced, Wrapped)):
                    self.modules[rule.target.rpartition(".")[0]].append((record, rule))
        methods = (rule for entries in self.methods.values() for _, rule in entries if isinstance(rule, Method))
        self.classes = {rule.target.rpartition(".")[0] for rule in methods}  # for `torch.Tensor.div(x, 2)`
        self.last_parts: Set[str] = {name.rpartition(".")[2] for name in (*self.names, *self.modules)}

    def _list_for(self, rule: Rule) -> List[Entry]:
        owner, _, last = rule.target.rpartition(".")
        if isinstance(rule, (Operator, Syntax)):
            return self.forms[rule.target]
        if isinstance(rule, Method) or rule.target.startswith("."):
            return self.methods[last]
        if isinstance(rule, Pattern) and hasattr(ast, rule.target):
            return self.node_types[getattr(ast, rule.target)]
        return self.names[public_name(owner if isinstance(rule, Member) else rule.target)]


_index = functools.lru_cache(maxsize=256)(_Index)


def places(inference: Inference, ids: AbstractSet[str]) -> Iterator[Place]:
    for search in (_imports, _attributes, _variables, _operators, _forms):
        for entries, site in search(inference, _index(frozenset(ids))):
            for record, rule in entries:
                yield record, rule, site


_Found = Iterator[Tuple[List[Entry], Site]]


def _is_about_uses(rule: Rule) -> bool:
    """Whether a finding belongs where an imported name is used."""
    if isinstance(rule, Replaced):
        return not isinstance(rule.edit, Rename)
    return isinstance(rule, (Wrapped, Member)) or (isinstance(rule, (Pattern, Setting)) and rule.when is not None)


def _is_about_imports(record: Break, rule: Rule) -> bool:
    return not _is_about_uses(rule) or (isinstance(rule, Replaced) and record.kind is Kind.LOUD)


def _imports(inference: Inference, index: _Index) -> _Found:
    for alias in inference.scopes.nodes(ast.alias):
        name = public_name(inference.names.imported(alias))
        while name:  # the name itself, then each package above it
            entries = [entry for entry in index.names.get(name, ()) if _is_about_imports(*entry)]
            if entries:
                yield entries, Site(alias, inference, name)
            name = name.rpartition(".")[0]


def _attributes(inference: Inference, index: _Index) -> _Found:
    for node in inference.scopes.nodes(ast.Attribute):
        if (node.attr in index.last_parts or node.attr in index.methods) and isinstance(node.ctx, ast.Load):
            name = inference.names.public(node)
            if name in index.names:
                yield index.names[name], Site(node, inference, name)
            elif name in index.modules:
                yield from _by_computed_name(Site(node, inference, name), index)
            elif node.attr in index.methods and (
                not name or name.startswith("builtins.") or name.rpartition(".")[0] in index.classes
            ):
                yield index.methods[node.attr], Site(node, inference)


def _variables(inference: Inference, index: _Index) -> _Found:
    names, scopes = inference.names, inference.scopes
    starred = [names.imported(alias)[:-1] for alias in names.starred]
    for node in scopes.nodes(ast.Name):
        is_whole = starred or getattr(scopes.parents[node], "attr", "__dict__") == "__dict__"
        name = names.of(node) if is_whole and isinstance(node.ctx, ast.Load) else ""
        if name.startswith("builtins."):
            name = next(filter(index.names.__contains__, (public_name(module + node.id) for module in starred)), name)
            if name in index.names:
                yield index.names[name], Site(node, inference, name)
        elif name:
            name = public_name(name)
            if name in index.names:
                yield [entry for entry in index.names[name] if _is_about_uses(entry[1])], Site(node, inference, name)
            elif name in index.modules:
                yield from _by_computed_name(Site(node, inference, name), index)


def _by_computed_name(module: Site, index: _Index) -> _Found:
    """``getattr(module, name)``, ``module.__dict__`` and a function that is given the module reach all its names."""
    user, entries = module.parent, index.modules[module.name]
    if module.names.inside_old(user):
        return
    if isinstance(user, ast.Call) and module.node in user.args:
        function = module.names.of(user.func)
        spelled = literal(user.args[1]) if function == "builtins.getattr" and len(user.args) > 1 else ...
        if function not in _ONLY_INSPECT:
            yield [entry for entry in entries if spelled is ... or entry[1].target.endswith(f".{spelled}")], module
    elif isinstance(user, ast.keyword) or getattr(user, "attr", "") == "__dict__":
        yield entries, module


def _operators(inference: Inference, index: _Index) -> _Found:
    for kind in (ast.BinOp, ast.UnaryOp, ast.AugAssign):
        for node in inference.scopes.by_type.get(kind, ()):
            entries = index.forms.get(sign_of(node))
            if entries:
                yield entries, Site(node, inference)


def sign_of(node: Union[ast.BinOp, ast.UnaryOp, ast.AugAssign]) -> str:
    """An operation's target in `Operator` rules."""
    return _SIGNS.get(type(node.op), "?") + ("=" if isinstance(node, ast.AugAssign) else "")


def _forms(inference: Inference, index: _Index) -> _Found:
    for form, node in _syntax(inference):
        yield index.forms.get(form, []), Site(node, inference)
    for kind, entries in index.node_types.items():
        for node in inference.scopes.by_type.get(kind, ()):
            yield entries, Site(node, inference)


def _syntax(inference: Inference) -> Iterator[Tuple[str, ast.AST]]:
    """The targets of `Syntax` rules, each with the expression that it works on."""
    scopes = inference.scopes
    for kind, field in ((ast.keyword, "arg"), (ast.arg, "arg"), (ast.Name, "id"), (ast.Attribute, "attr")):
        yield from (("async=", node) for node in scopes.by_type.get(kind, ()) if getattr(node, field) == ASYNC_KEYWORD)
    for attribute in scopes.nodes(ast.Attribute):
        if (
            attribute.attr in _RESHAPING
            and isinstance(attribute.value, ast.Attribute)
            and attribute.value.attr == "data"
        ):
            yield "data.resize_", attribute.value.value
    for item in scopes.nodes(ast.Subscript):
        if literal(index_of(item)) == 0 and isinstance(item.ctx, ast.Load):
            method = item.value.func if isinstance(item.value, ast.Call) else item.value
            if isinstance(method, ast.Attribute) and method.attr == "numpy":
                yield "numpy()[0]", method.value
            elif getattr(method, "attr", "") not in ("shape", "size"):
                yield "data[0]", item.value
    for loop in (*scopes.nodes(ast.For), *scopes.by_type.get(ast.comprehension, ())):
        subjects = [loop.iter]
        if isinstance(loop.iter, ast.Call) and inference.names.of(loop.iter.func) in (
            "builtins.enumerate",
            "builtins.zip",
        ):
            subjects = loop.iter.args
        yield from (("for", subject) for subject in subjects if not isinstance(subject, ast.Starred))
    for assignment in scopes.nodes(ast.Assign):
        yield from (("x[mask]=", item.value) for item in items_by_mask(assignment))
        if isinstance(assignment.targets[0], (ast.Tuple, ast.List)):
            yield "unpack", assignment.value
