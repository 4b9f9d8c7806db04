"""Functions and methods that left Python's standard library."""

import sys
from typing import TYPE_CHECKING, Tuple

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, Rename, RewrittenMethod, Template, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_ABSTRACT_CLASSES = (
    "AsyncGenerator AsyncIterable AsyncIterator Awaitable Callable Collection Container Coroutine Generator Hashable "
    "ItemsView Iterable Iterator KeysView Mapping MappingView MutableMapping MutableSequence MutableSet Reversible "
    "Sequence Set Sized ValuesView"
)


def is_of_element_tree(site: "Site") -> bool:
    return site.file_imports("xml") and not site.file_imports("lxml")


def _errors_for(module: str, names: str) -> Tuple[str, ...]:
    name = "(" + "|".join(names.split()) + ")"
    return rf"module '{module}' has no attribute '{name}'", rf"cannot import name '{name}' from '{module}'"


RECORDS = (
    Break(
        id="collections-abc",
        kind=Kind.LOUD,
        since="3.10",
        summary="`collections.Iterable` and the like are gone",
        explanation="The abstract classes are only in `collections.abc` now.",
        before="isinstance(size, collections.Iterable)",
        after="isinstance(size, collections.abc.Iterable)",
        rules=tuple(
            Missing(f"collections.{name}", f"collections.abc:{name}", edit=Rename(f"collections.abc.{name}"))
            for name in _ABSTRACT_CLASSES.split()
        ),
        errors=_errors_for("collections", _ABSTRACT_CLASSES),
    ),
    Break(
        id="time-clock",
        kind=Kind.LOUD,
        since="3.8",
        summary="`time.clock` is gone",
        explanation="On Unix it gave processor time, as `process_time` does. On Windows it was `perf_counter`.",
        before="start = time.clock()",
        after="start = time.process_time()",
        rules=(Missing("time.clock", "time:perf_counter" if sys.platform == "win32" else "time:process_time"),),
        errors=_errors_for("time", "clock"),
    ),
    Break(
        id="inspect-getargspec",
        kind=Kind.LOUD,
        since="3.11",
        summary="`inspect.getargspec` is gone",
        explanation="`getfullargspec` returns seven fields in place of four, and calls `keywords` `varkw`.",
        before="args, varargs, keywords, defaults = inspect.getargspec(function)",
        after="args, varargs, keywords, defaults = inspect.getfullargspec(function)[:4]",
        rules=tuple(Missing(f"inspect.{name}", f":{name}") for name in ("getargspec", "ArgSpec", "formatargspec")),
        errors=_errors_for("inspect", "getargspec ArgSpec formatargspec"),
    ),
    Break(
        id="fractions-gcd",
        kind=Kind.LOUD,
        since="3.9",
        summary="`fractions.gcd` is gone",
        explanation="`math.gcd` agrees with it on positive integers. The old one also took floats and fractions, and "
        "gave its result the sign of the second argument.",
        before="common = fractions.gcd(a, b)",
        after="common = math.gcd(a, b)",
        rules=(Missing("fractions.gcd", ":gcd"),),
        errors=_errors_for("fractions", "gcd"),
    ),
    Break(
        id="factorial-float",
        kind=Kind.LOUD,
        since="3.10",
        summary="`math.factorial` refuses floats",
        explanation="It took any float that was whole.",
        before="ways = math.factorial(order / 2)",
        after="ways = math.factorial(int(order / 2))",
        rules=(Wrapped("math.factorial", ":factorial", when=_conditions.takes_a_float),),
        errors=(r"'(numpy\.)?float\d*' object cannot be interpreted as an integer",),
    ),
    Break(
        id="stdlib-methods",
        kind=Kind.LOUD,
        since="3.9",
        summary="`getchildren`, `isAlive`, `encodestring` and other old spellings are gone",
        explanation="An XML element's `getchildren` and `getiterator` are `list` and `iter`, a thread's `isAlive` is "
        "`is_alive`, and `array` and `base64` say `bytes` where they said `string`.",
        before="corners = box.getchildren()",
        after="corners = list(box)",
        rules=(
            RewrittenMethod(
                "xml.etree.ElementTree.Element.getchildren",
                ":getchildren",
                when=is_of_element_tree,
                edit=Template("list({})"),
            ),
            RewrittenMethod(
                "xml.etree.ElementTree.Element.getiterator",
                ":getiterator",
                when=is_of_element_tree,
            ),
            RewrittenMethod("xml.etree.ElementTree.ElementTree.getiterator", ":getiterator"),
            RewrittenMethod(
                "threading.Thread.isAlive",
                ":is_alive",
                when=lambda site: site.file_imports("threading"),
                edit=Rename("is_alive"),
            ),
            RewrittenMethod("array.array.tostring", ":tostring"),
            RewrittenMethod("array.array.fromstring", ":fromstring"),
            Missing("base64.encodestring", "base64:encodebytes", edit=Rename("base64.encodebytes")),
            Missing("base64.decodestring", "base64:decodebytes", edit=Rename("base64.decodebytes")),
        ),
        errors=(
            r"Element(Tree)?' object has no attribute '(getchildren|getiterator)'",
            r"object has no attribute 'isAlive'",
            r"'array\.array' object has no attribute '(tostring|fromstring)'",
            *_errors_for("base64", "encodestring decodestring"),
        ),
    ),
    Break(
        id="json-encoding",
        kind=Kind.LOUD,
        since="3.9",
        summary="`json.load` and `loads` refuse `encoding`",
        explanation="Python 3 had always ignored it.",
        before='labels = json.load(file, encoding="utf-8")',
        after="labels = json.load(file)",
        rules=tuple(
            Wrapped(f"json.{name}", ":json_with_encoding", when=_conditions.passing("encoding"))
            for name in ("load", "loads")
        ),
        errors=(r"__init__\(\) got an unexpected keyword argument 'encoding'",),
    ),
    Break(
        id="configparser-names",
        kind=Kind.LOUD,
        since="3.12",
        summary="`SafeConfigParser` and `readfp` are gone",
        explanation="They were the old names of `ConfigParser` and `read_file`.",
        before="configparser.SafeConfigParser().readfp(file)",
        after="configparser.ConfigParser().read_file(file)",
        rules=(
            Missing(
                "configparser.SafeConfigParser", "configparser:ConfigParser", edit=Rename("configparser.ConfigParser")
            ),
            RewrittenMethod("configparser.RawConfigParser.readfp", ":readfp", when=_conditions.is_called),
        ),
        errors=(*_errors_for("configparser", "SafeConfigParser"), r"ConfigParser' object has no attribute 'readfp'"),
    ),
)
