"""Python 2's syntax, builtins, modules and methods."""

import ast
import functools
from typing import TYPE_CHECKING, Iterator, Set

from torchcompat.catalog import _conditions
from torchcompat.catalog._conditions import MAYBE
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, Rule, Translated
from torchcompat.distributions import PYTHON_2_MODULES
from torchcompat.source.handlers import guards
from torchcompat.source.python2 import COMMON_NAMES, GONE_BUILTINS, GONE_METHODS
from torchcompat.source.scopes import Scopes, literal

if TYPE_CHECKING:
    from torchcompat.source.site import Site

# Each module, the one that has its names now, and those names; `old=new` for one that was also renamed.
_MOVED = """
    itertools builtins izip=zip imap=map ifilter=filter
    itertools itertools izip_longest=zip_longest ifilterfalse=filterfalse
    os os getcwdu=getcwd
    string string letters=ascii_letters lowercase=ascii_lowercase uppercase=ascii_uppercase
    string builtins maketrans=str.maketrans atoi=int atof=float lower=str.lower split=str.split strip=str.strip
    sys sys maxint=maxsize
    sys torchcompat.legacy.python.two.names setdefaultencoding
    urllib urllib.parse quote quote_plus unquote unquote_plus urlencode
    urllib urllib.request urlopen urlretrieve URLopener FancyURLopener
"""
_SPECIAL_METHODS = ("next", "__nonzero__", "__div__", "__rdiv__", "__idiv__", "__cmp__", "__eq__")
_RENAMED_FIELDS = ("func_name", "func_code", "func_defaults", "func_globals", "im_func", "im_self")
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def _moved() -> Iterator[Rule]:
    for module, successor, *names in map(str.split, _MOVED.strip().splitlines()):
        for name in names:
            yield Missing(f"{module}.{name.partition('=')[0]}", f"{successor}:{name.rpartition('=')[2]}")


def is_unguarded(site: "Site") -> object:
    may_be_starred = site.names.starred and site.spelling in ("apply", "buffer", "cmp", "file", "long", "reduce")
    return not (guards(site.node, site.scopes) or may_be_starred) or MAYBE


def imports_python_2(site: "Site") -> object:
    aliases = getattr(site.node, "names", ())
    names = [site.node.module] if isinstance(site.node, ast.ImportFrom) and not site.node.level else []
    names += [alias.name for alias in aliases if isinstance(site.node, ast.Import)]
    old = set(names).intersection(PYTHON_2_MODULES)
    return bool(old) and (MAYBE if old.issubset(COMMON_NAMES) else is_unguarded(site))


def is_gone_method(site: "Site") -> object:
    if not isinstance(getattr(site.node, "ctx", None), ast.Load) or site.names.of(site.node).startswith(
        ("six.", "future.")
    ):
        return False
    if site.spelling == "message":
        errors = {handler.name for handler in site.scopes.nodes(ast.ExceptHandler)}
        return getattr(getattr(site.node, "value", None), "id", "") in errors and MAYBE
    if site.spelling == "sort":
        first = site.argument("cmp", 0)
        is_function = isinstance(first, ast.Lambda) or site.mentions(first, "cmp", "compar")
        return site.passes("cmp") or (is_function and MAYBE)
    if site.spelling == "next":
        return _conditions.is_called_bare(site) and MAYBE
    return site.spelling in (*GONE_METHODS, *_RENAMED_FIELDS) and is_unguarded(site)


def has_special_methods(site: "Site") -> object:
    body = getattr(site.node, "body", ())
    names = {getattr(node, "name", "") for node in body}
    names.update(getattr(target, "id", "") for node in body for target in getattr(node, "targets", ()))
    return not names.isdisjoint(_SPECIAL_METHODS) and MAYBE


@functools.lru_cache(maxsize=1)
def _given_none(scopes: Scopes) -> Set[str]:
    """The variables, fields and parameters that are None at some time."""
    assigned = (node.targets for node in scopes.nodes(ast.Assign) if literal(node.value) is None)
    names = {getattr(target, "id", getattr(target, "attr", "")) for targets in assigned for target in targets}
    for signature in scopes.nodes(ast.arguments):
        pairs = zip(signature.args[::-1], signature.defaults[::-1])
        names.update(parameter.arg for parameter, default in pairs if literal(default) is None)
    return names


def may_order_none(site: "Site") -> object:
    user = site.parent
    is_ordered = isinstance(user, ast.Compare) and all(isinstance(sign, _ORDERINGS) for sign in user.ops)
    is_greatest = isinstance(user, ast.Call) and len(user.args) > 1 and site.names.of(user.func) == "builtins.max"
    return (is_ordered or is_greatest) and site.spelling in _given_none(site.scopes) and MAYBE


RECORDS = (
    Break(
        id="python2-syntax",
        kind=Kind.LOUD,
        since="3.0",
        summary="`print` and other syntax is Python 2's",
        explanation="`print` and `exec` were statements, and a tab could stand for eight spaces. `except E, e`, "
        "`raise E, x`, backquotes, `<>`, `10L`, `0755` and tuples as parameters are gone too.",
        before='print "epoch", epoch',
        after='print("epoch", epoch)',
        rules=(Translated("Module", when=lambda site: hasattr(site.node, "lineno")),),
        errors=(
            r"Missing parentheses in call to '(print|exec)'",
            r"multiple exception types must be parenthesized",
            r"inconsistent use of tabs and spaces",
            r"SyntaxError: Python 2 syntax",
        ),
    ),
    Break(
        id="python2-names",
        kind=Kind.LOUD,
        since="3.0",
        summary="`cPickle`, `xrange` and other names are Python 2's",
        explanation="Most have another name now. Do not install a package that has a missing module's name.",
        before="import cPickle",
        after="import pickle as cPickle",
        rules=(
            *(Translated(f"builtins.{name}", f":{name}", when=is_unguarded) for name in GONE_BUILTINS),
            Translated("builtins.input", ":input", when=lambda site: _conditions.is_called(site) and MAYBE),
            Translated("builtins.sorted", ":sorted", when=lambda site: bool(site.argument("cmp", 1))),
            Translated("Import", ":import_module", when=imports_python_2),
            Translated("ImportFrom", ":import_module", when=imports_python_2),
            *_moved(),
        ),
        errors=(
            rf"No module named '({'|'.join(PYTHON_2_MODULES)})'",
            rf"NameError: name '({'|'.join(GONE_BUILTINS)})' is not defined",
            r"(cannot import name|module 'itertools' has no attribute) '(ifilter|imap|izip|izip_longest)'",
            r"module '(sys|string|urllib)' has no attribute '(maxint|setdefaultencoding|maketrans|url\w+)'",
        ),
    ),
    Break(
        id="python2-methods",
        kind=Kind.LOUD,
        since="3.0",
        summary="`iteritems`, `has_key`, `next` and other methods are Python 2's",
        explanation="So are an error's `message`, sorting by `cmp`, and a class's `__nonzero__`, `__div__` and "
        "`__cmp__`. None was less than any number.",
        before='found = dict(a=1).has_key("a")',
        after='found = "a" in dict(a=1)',
        rules=(
            Translated("Attribute", ":methods", when=is_gone_method, on_receiver=True),
            Translated("ClassDef", ":special_methods", when=has_special_methods),
            *(Translated(kind, ":least_if_none", when=may_order_none) for kind in ("Name", "Attribute")),
        ),
        errors=(
            r"'[\w.]*([dD]ict|Counter)' object has no attribute '(has_key|iteritems|iterkeys|itervalues)'",
            r"'(generator|\w+_iterator)' object has no attribute 'next'",
        ),
    ),
    Break(
        id="python2-imports",
        kind=Kind.LOUD,
        since="3.0",
        summary="in Python 2, a package's modules imported each other by their bare names",
        explanation="`import layers` looked beside the importing file first, unless that began with "
        "`from __future__ import absolute_import`.",
        before="import path  # in the package `os`",
        after="from os import path",
        rules=(Translated("Import", when=_conditions.only_in_a_run),),
        errors=(r"__init__\.py\", line \d+, in <module>\n\s+(?:from|import) (\w+)\b[\s\S]{0,200}No module named '\1'",),
    ),
)
