"""What Python 2 gave as a list, and the order of its dictionaries."""

import ast
import functools
from typing import TYPE_CHECKING, Iterator, Optional, Set

from torchcompat.catalog._conditions import MAYBE
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Rule, Translated, When
from torchcompat.source.site import Site

if TYPE_CHECKING:
    from torchcompat.source.inference import Inference

_CONSUMING = {
    f"builtins.{name}" for name in ("dict", "frozenset", "list", "max", "min", "set", "sorted", "sum", "tuple")
}
_VIEWS = ("keys", "values", "items")
_IN_ITS_ORDER = (*_VIEWS, "iterkeys", "itervalues", "iteritems", "most_common")
_MAKE_DICTS = ("builtins.dict", "collections.defaultdict", "collections.Counter", "json.load", "json.loads")
_VALUES = ("Name", "Attribute", "Subscript", "Call")
_LONGEST_CHAIN = 12


def _is_consumed(site: Site) -> bool:
    """Whether the result of this call is read once, at once and to its end."""
    user = site.scopes.parents.get(site.call) if site.call else None
    if isinstance(user, ast.Call):
        return site.names.of(user.func) in _CONSUMING or getattr(user.func, "attr", "") == "join"
    if isinstance(user, ast.Assign):
        return all(isinstance(target, (ast.Tuple, ast.List)) for target in user.targets)
    return isinstance(user, (ast.comprehension, ast.Starred))


def _loop_over(site: Site) -> Optional[ast.For]:
    user = site.scopes.parents.get(site.call) if site.call else None
    if isinstance(user, ast.Call) and site.names.of(user.func) == "builtins.enumerate":
        user = site.scopes.parents[user]
    return user if isinstance(user, ast.For) else None


def is_kept_iterator(site: Site) -> object:
    arguments = site.call.args if site.call else []
    is_padded = site.spelling == "map" and (len(arguments) != 2 or site.literal(arguments[0]) is None)
    if _is_consumed(site) and not is_padded:
        return False
    return MAYBE if _loop_over(site) or is_padded else True


def is_kept_range(site: Site) -> object:
    return not (_is_consumed(site) or _loop_over(site)) and MAYBE


def is_kept_view(site: Site) -> object:
    if not (site.spelling in _VIEWS and site.call and not site.call.args) or _is_consumed(site):
        return False
    loop, owner = _loop_over(site), site.at(getattr(site.node, "value", site.node)).spelling.lower()
    is_safe = loop and owner and not any(site.mentions(statement, owner, whole=True) for statement in loop.body)
    return not is_safe and MAYBE


def _numbered_sequences(site: Site) -> Iterator[ast.AST]:
    """What is numbered, to fill a mapping or to find a position."""
    for call in site.scopes.nodes(ast.Call):
        name = site.names.of(call.func)
        is_zipped = name in ("builtins.zip", "itertools.izip")
        if is_zipped and any(site.mentions(each, "range", "xrange", "count", whole=True) for each in call.args):
            yield from call.args
        elif name == "builtins.enumerate" and not isinstance(site.scopes.parents[call], ast.For):
            yield from call.args[:1]
        elif isinstance(call.func, ast.Attribute) and call.func.attr == "index":
            yield call.func.value
    for loop in site.scopes.nodes(ast.For):
        is_enumerated = isinstance(loop.iter, ast.Call) and site.names.of(loop.iter.func) == "builtins.enumerate"
        steps = (node for node in ast.walk(loop) if isinstance(node, ast.AugAssign) and site.literal(node.value) == 1)
        counters = [*(step.target for step in steps), *getattr(loop.target, "elts", ())[: int(is_enumerated)]]
        words = ["len", *(site.at(counter).spelling.lower() for counter in counters)]
        for node in ast.walk(loop):
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript):
                is_number = isinstance(node.value, (ast.Name, ast.Attribute, ast.BinOp)) or _is_length(node.value)
                if is_number and site.mentions(node.value, *words, whole=True):
                    yield from getattr(loop.iter, "args", ())[:1] if is_enumerated else [loop.iter]


def _is_length(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "len"


def _origin(site: Site, node: ast.AST) -> ast.AST:
    """The expression whose order `node` has, in full or among ties."""
    for _ in range(_LONGEST_CHAIN):
        made = site.inference.definition(node)
        called = site.names.of(made.func) if isinstance(made, ast.Call) else ""
        key = site.at(made.func).argument("key") if isinstance(made, ast.Call) else None
        has_ties = called == "builtins.sorted" and key and not isinstance(getattr(key, "body", None), ast.Tuple)
        if isinstance(made, (ast.ListComp, ast.GeneratorExp)):
            node = made.generators[0].iter
        elif isinstance(made, ast.Subscript) and isinstance(made.slice, ast.Slice):
            node = made.value
        elif isinstance(made, ast.BinOp):
            node = made.right if isinstance(made.left, ast.List) else made.left
        elif isinstance(made, ast.Call) and getattr(made.func, "attr", "") in _IN_ITS_ORDER:
            return getattr(made.func, "value", made)
        elif isinstance(made, ast.Call) and made.args and (has_ties or called in ("builtins.list", "builtins.tuple")):
            node = made.args[0]
        else:
            break
    return node


@functools.lru_cache(maxsize=1)
def _origins(inference: "Inference") -> Set[ast.AST]:
    site = Site(inference.scopes.tree, inference)
    return {_origin(site, node) for node in _numbered_sequences(site)}


def numbers_labels(site: Site) -> object:
    """Whether this is a dictionary in whose order something is numbered."""
    if site.node not in _origins(site.inference):
        return False
    made = site.inference.definition(site.node)
    called = site.names.of(made.func) if isinstance(made, ast.Call) else ""
    if isinstance(made, (ast.Dict, ast.DictComp)) or called in _MAKE_DICTS:
        return True
    if called.endswith("OrderedDict"):
        return False
    is_other = isinstance(made, (ast.List, ast.Tuple)) or called in ("builtins.range", "builtins.xrange", *_CONSUMING)
    return getattr(site.parent, "attr", "") in _IN_ITS_ORDER or (not is_other and MAYBE)


def _on_values(use: str, when: When) -> Iterator[Rule]:
    return (Translated(kind, use, when=when) for kind in _VALUES)


RECORDS = (
    Break(
        id="python2-lists",
        kind=Kind.SILENT,
        since="3.0",
        summary="`zip`, `map`, `filter`, `range` and a dictionary's `keys` gave lists in Python 2",
        explanation="An iterator is empty when it is read again, as in the second epoch, and a `map` that nobody reads "
        "does nothing. A view of a dictionary changes with it. None of them can be shuffled or added to a list.",
        before="pairs = zip([1, 2], [3, 4])",
        after="pairs = list(zip([1, 2], [3, 4]))",
        rules=(
            *(Translated(f"builtins.{name}", f":{name}", when=is_kept_iterator) for name in ("zip", "map", "filter")),
            Translated("builtins.range", ":range", when=is_kept_range),
            Translated("Attribute", ":listing", when=is_kept_view, on_receiver=True),
            *_on_values(":numbered", lambda site: numbers_labels(site) is not False and MAYBE),
        ),
        errors=(
            r"'(dict_keys|dict_values|dict_items|map|zip|filter)' object (is not subscriptable|does not support index)",
            r"object of type '(map|zip|filter)' has no len",
            r"'range' object (does not support item assignment|has no attribute '(append|remove|extend|pop|reverse)')",
            r"unsupported operand type\(s\) for \+: '(range|dict_\w+|map|zip)' and",
            r"dictionary changed size during iteration",
        ),
    ),
    Break(
        id="python2-dict-order",
        kind=Kind.EXPLAINED,
        since="3.0",
        summary="labels are numbered in the order of a dictionary, which was another in Python 2",
        explanation="Python 2 went by the hashes of the keys, also among equal counts. A word or a class now gets "
        "another number, so weights that were trained then no longer fit the labels. Load the mapping that was saved "
        "with them, or print it on Python 2. A new training is as good as the old, but not the same.",
        before="ids = {name: i for i, name in enumerate(dict(cat=1, dog=2))}",
        after="ids = {name: i for i, name in enumerate(sorted(dict(cat=1, dog=2)))}",
        rules=tuple(_on_values("", lambda site: numbers_labels(site) is True)),
    ),
)
