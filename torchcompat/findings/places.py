"""Every place in a file that a rule could be about, likely or not."""

import ast
import builtins
import functools
from collections import defaultdict
from typing import AbstractSet, DefaultDict, FrozenSet, Iterator, List, Set, Tuple

from torchcompat.catalog import BREAKS
from torchcompat.catalog._conditions import only_in_a_run
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import (
    CppPattern,
    Missing,
    MissingAttribute,
    Operator,
    PatchedMethod,
    Pattern,
    Rename,
    Replaced,
    RewrittenMethod,
    Rule,
    Setting,
    Syntax,
    Wrapped,
)
from torchcompat.source import forms
from torchcompat.source.inference import Inference
from torchcompat.source.names import public_name
from torchcompat.source.parsing import ASYNC_KEYWORD
from torchcompat.source.scopes import bound_name, literal
from torchcompat.source.site import Site

_ONLY_INSPECT = ("builtins.hasattr", "builtins.setattr", "builtins.dir", "builtins.print", "importlib.reload")

_RecordRule = Tuple[Break, Rule]
Match = Tuple[Break, Rule, Site]


class _Index:
    """The catalog's rules, by what is looked up for each node."""

    def __init__(self, ids: FrozenSet[str], only_visible: bool) -> None:
        self.names: DefaultDict[str, List[_RecordRule]] = defaultdict(list)
        self.modules: DefaultDict[str, List[_RecordRule]] = defaultdict(list)
        self.methods: DefaultDict[str, List[_RecordRule]] = defaultdict(list)
        self.forms: DefaultDict[str, List[_RecordRule]] = defaultdict(list)
        self.node_types: DefaultDict[type, List[_RecordRule]] = defaultdict(list)
        for record in sorted((BREAKS[name] for name in ids), key=lambda record: record.stacking_order):
            for rule in record.rules:
                if not (isinstance(rule, CppPattern) or (only_visible and _is_invisible(rule))):
                    self._list_for(rule).append((record, rule))
                if isinstance(rule, (Replaced, Wrapped)):
                    self.modules[rule.target.rpartition(".")[0]].append((record, rule))
        methods = (
            rule for entries in self.methods.values() for _, rule in entries if isinstance(rule, RewrittenMethod)
        )
        self.classes = {rule.target.rpartition(".")[0] for rule in methods}  # for `torch.Tensor.div(x, 2)`
        rules = (rule for entries in self.names.values() for _, rule in entries)
        self.replaced = {rule.target for rule in rules if isinstance(rule, Replaced)}
        self.last_parts: Set[str] = {name.rpartition(".")[2] for name in (*self.names, *self.modules)}
        self.attributes = {*self.last_parts, *self.methods}

    def _list_for(self, rule: Rule) -> List[_RecordRule]:
        owner, _, last = rule.target.rpartition(".")
        if isinstance(rule, (Operator, Syntax)):
            return self.forms[rule.target]
        if isinstance(rule, (RewrittenMethod, MissingAttribute)) or rule.target.startswith(".") or _is_direct(rule):
            return self.methods[last]
        if isinstance(rule, Pattern) and hasattr(ast, rule.target):
            return self.node_types[getattr(ast, rule.target)]
        return self.names[public_name(owner if isinstance(rule, PatchedMethod) else rule.target)]


def _is_invisible(rule: Rule) -> bool:
    """Whether source can neither show this rule's break nor name a call that may have it."""
    is_nameless = isinstance(rule, (Operator, Syntax, RewrittenMethod)) and rule.target != "async="
    return is_nameless and rule.when in (None, only_in_a_run)


def _is_direct(rule: Rule) -> bool:
    return isinstance(rule, PatchedMethod) and rule.direct


_index = functools.lru_cache(maxsize=256)(_Index)


def places(inference: Inference, ids: AbstractSet[str], only_visible: bool = False) -> Iterator[Match]:
    index = _index(frozenset(ids), only_visible)
    for search in (_imports, _attributes, _variables, _operators, _forms):
        for entries, site in search(inference, index):
            for record, rule in entries:
                yield record, rule, site


_Found = Iterator[Tuple[List[_RecordRule], Site]]


def _is_about_uses(rule: Rule) -> bool:
    """Whether a finding belongs where an imported name is used."""
    if isinstance(rule, Replaced):
        return not isinstance(rule.edit, Rename)
    return isinstance(rule, (Wrapped, PatchedMethod)) or (
        isinstance(rule, (Pattern, Setting)) and rule.when is not None
    )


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
    for node in inference.names.spelled_as_any(index.attributes, ast.Attribute):
        if isinstance(node.ctx, ast.Load):
            name = inference.names.public(node)
            if name in index.names:
                yield index.names[name], Site(node, inference, name)
            elif name in index.modules:
                yield from _by_computed_name(Site(node, inference, name), index)
            elif (
                node.attr in index.methods
                and not inference.names.is_old(node.value)
                and (not name or name.startswith("builtins.") or name.rpartition(".")[0] in index.classes)
            ):
                yield index.methods[node.attr], Site(node, inference)


def _variables(inference: Inference, index: _Index) -> _Found:
    names, scopes = inference.names, inference.scopes
    starred = [names.imported(alias)[:-1] for alias in names.starred]
    # A value such as `__version__` is used through its attributes.
    values = {bound_name(alias) for alias in scopes.nodes(ast.alias) if names.imported(alias) in index.replaced}
    telling = index.last_parts | names.may_be_aliases()
    for node in names.spelled_as_any(telling, ast.Name):
        is_whole = starred or node.id in values or getattr(scopes.parents[node], "attr", "__dict__") == "__dict__"
        name = names.of(node) if is_whole and isinstance(node.ctx, ast.Load) else ""
        if name.startswith("builtins."):
            name = next(filter(index.names.__contains__, (public_name(module + node.id) for module in starred)), name)
            # No star import ever hid `int` behind numpy's name for it.
            entries = [
                entry
                for entry in index.names.get(name, ())
                if not (isinstance(entry[1], Missing) and node.id in vars(builtins))
            ]
            if entries:
                yield entries, Site(node, inference, name)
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
    for kind in forms.OPERATIONS:
        for node in inference.scopes.by_type.get(kind, ()):
            entries = index.forms.get(forms.sign_of(node))
            if entries:
                yield entries, Site(node, inference)


def _forms(inference: Inference, index: _Index) -> _Found:
    nodes = inference.scopes.by_type
    arguments = (node for kind in (ast.keyword, ast.arg) for node in nodes.get(kind, ()) if node.arg == ASYNC_KEYWORD)
    for node in (*arguments, *inference.names.spelled(ASYNC_KEYWORD)):
        if not isinstance(node, (ast.FunctionDef, ast.alias)):
            yield index.forms.get("async=", []), Site(node, inference)

    def builtin_name(node: ast.AST) -> str:
        return node.id if isinstance(node, ast.Name) and inference.names.of(node) == f"builtins.{node.id}" else ""

    for holder in forms.HOLDERS:
        for node in nodes.get(holder, ()):
            for form in forms.forms_in(node, builtin_name):
                if form.name in index.forms:
                    yield index.forms[form.name], Site(form.operand, inference, obstacle=form.obstacle)
    for node_type, entries in index.node_types.items():
        needs = [(entry, getattr(entry[1].when, "identifiers", ())) for entry in entries]
        possible = [entry for entry, words in needs if not words or any(map(inference.names.spelled, words))]
        for node in nodes.get(node_type, ()) if possible else ():
            yield possible, Site(node, inference)
