"""Source that still runs, and means something else. No shim can tell what was meant."""

import ast
from typing import TYPE_CHECKING, Optional

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Pattern
from torchcompat.source.scopes import FUNCTIONS

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def _calls(site: "Site", node: Optional[ast.AST], *builtins: str) -> bool:
    return isinstance(node, ast.Call) and site.names.of(node.func) in [f"builtins.{name}" for name in builtins]


@_conditions.needing("exec")
def reads_what_exec_assigned(site: "Site") -> bool:
    """``exec("x = ...")`` in a function that also calls `locals` or `eval`."""
    call, function = site.node, site.scopes.enclosing(site.node, FUNCTIONS)
    if not (function and isinstance(call, ast.Call) and _calls(site, call, "exec") and len(call.args) == 1):
        return False
    return any(_calls(site, node, "locals", "eval", "vars") for node in ast.walk(function))


def _is_set(site: "Site", node: Optional[ast.AST], depth: int = 0) -> bool:
    """Whether `node` is a set that may hold text, or a list in the order of one."""
    made = site.inference.definition(node)
    if isinstance(made, ast.Call) and made.args and depth < 3 and _calls(site, made, "list", "tuple"):
        return not _is_sorted_later(site, node) and _is_set(site, made.args[0], depth + 1)
    if isinstance(made, ast.Call) and _calls(site, made, "set", "frozenset"):
        source = site.inference.definition(made.args[0]) if made.args else None
        return not (_is_number(site, getattr(source, "elt", None)) or _calls(site, source, "range"))
    return isinstance(made, ast.SetComp) and not _is_number(site, made.elt)


def _is_number(site: "Site", node: Optional[ast.AST]) -> bool:
    return _calls(site, node, "int", "len", "float") or site.inference.of(node).integer


def _is_sorted_later(site: "Site", node: Optional[ast.AST]) -> bool:
    lists = (call.node.value for call in site.calls_of("sort") if isinstance(call.node, ast.Attribute))
    return node is not None and any(ast.dump(each) == ast.dump(node) for each in lists)


@_conditions.needing("enumerate", "index", "zip")
def enumerates_a_set(site: "Site") -> bool:
    """``enumerate(labels)`` or ``zip(labels, range(n))`` that fills a mapping, or ``labels.index(label)``."""
    call = site.node
    if not isinstance(call, ast.Call) or not call.args or getattr(call.func, "id", "zip") not in ("zip", "enumerate"):
        return False
    if isinstance(call.func, ast.Attribute):
        return call.func.attr == "index" and _is_set(site, call.func.value)
    is_zipped = _calls(site, call, "zip") and any(site.mentions(each, "range", "count") for each in call.args)
    if not (is_zipped or _calls(site, call, "enumerate")) or not any(_is_set(site, each) for each in call.args):
        return False
    if not isinstance(site.parent, ast.For):
        return True
    return any(isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store) for node in ast.walk(site.parent))


RECORDS = (
    Break(
        id="exec-locals",
        kind=Kind.EXPLAINED,
        since="3.13",
        summary="what `exec` assigns in a function no longer shows in `locals()`",
        explanation="In a function, `exec`, `eval` and `locals()` shared one dictionary. Each now gets a copy of its "
        "own, so a name that `exec` assigns is lost at once. Give `exec` a dictionary, and read that.",
        before='exec("model = " + name + "()")\nmodel = locals()["model"]',
        after='scope = dict(locals())\nexec("model = " + name + "()", globals(), scope)\nmodel = scope["model"]',
        rules=(Pattern("Call", when=reads_what_exec_assigned),),
        errors=(
            r"locals\(\)\[[^\]]*\][\s\S]{0,300}KeyError",
            r"\beval\([\s\S]{0,400}NameError: name '\w+' is not defined",
        ),
        signs=("exec",),
    ),
    Break(
        id="set-order",
        kind=Kind.EXPLAINED,
        since="0",
        summary="labels are numbered in the order of a set, which for strings changes with each run",
        explanation="Two runs then give a class or a word different numbers, so they cannot be compared, and saved "
        "weights no longer fit the labels. `PYTHONHASHSEED` fixes the order only among Pythons that hash alike, and "
        "the hash of a string changed in 3.11. Sort the set, in the old run too.",
        before="ids = {name: i for i, name in enumerate(set(labels))}",
        after="ids = {name: i for i, name in enumerate(sorted(set(labels)))}",
        rules=(Pattern("Call", when=enumerates_a_set),),
    ),
)
