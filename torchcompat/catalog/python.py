"""Python and its standard library."""

import sys
from typing import Tuple

from torchcompat.catalog import conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Member, Method, Missing, MissingModule, Rename, Rule, Template, When, Wrapped

_STDLIB = "torchcompat.legacy.stdlib"
_RANDOM = "torchcompat.legacy.randomness"

_ABSTRACT_CLASSES = (
    "AsyncGenerator AsyncIterable AsyncIterator Awaitable Callable Collection Container Coroutine Generator Hashable "
    "ItemsView Iterable Iterator KeysView Mapping MappingView MutableMapping MutableSequence MutableSet Reversible "
    "Sequence Set Sized ValuesView"
)


def _of_random(name: str, wrapper: str, when: When) -> Tuple[Rule, ...]:
    return Wrapped(f"random.{name}", f"{_RANDOM}:{wrapper}", when=when), Method(
        f"random.Random.{name}", f"{_RANDOM}:{wrapper}"
    )


def _gone(module: str, names: str) -> Tuple[str, ...]:
    name = "(" + "|".join(names.split()) + ")"
    return rf"module '{module}' has no attribute '{name}'", rf"cannot import name '{name}' from '{module}'"


RECORDS = (
    Break(
        id="collections-abc",
        kind=Kind.LOUD,
        library="Python",
        since="3.10",
        summary="`collections.Iterable` and its kin are gone",
        explanation="The abstract classes are only in `collections.abc` now.",
        before="isinstance(size, collections.Iterable)",
        after="isinstance(size, collections.abc.Iterable)",
        rules=tuple(
            Missing(f"collections.{name}", f"collections.abc:{name}", edit=Rename(f"collections.abc.{name}"))
            for name in _ABSTRACT_CLASSES.split()
        ),
        errors=_gone("collections", _ABSTRACT_CLASSES),
    ),
    Break(
        id="time-clock",
        kind=Kind.LOUD,
        library="Python",
        since="3.8",
        summary="`time.clock` is gone",
        explanation="On Unix it gave processor time, as `process_time` does. On Windows it was `perf_counter`.",
        before="start = time.clock()",
        after="start = time.process_time()",
        rules=(Missing("time.clock", "time:perf_counter" if sys.platform == "win32" else "time:process_time"),),
        errors=_gone("time", "clock"),
    ),
    Break(
        id="inspect-getargspec",
        kind=Kind.LOUD,
        library="Python",
        since="3.11",
        summary="`inspect.getargspec` is gone",
        explanation="`getfullargspec` returns seven fields in place of four, and calls `keywords` `varkw`.",
        before="args, varargs, keywords, defaults = inspect.getargspec(function)",
        after="args, varargs, keywords, defaults = inspect.getfullargspec(function)[:4]",
        rules=tuple(Missing(f"inspect.{name}", f"{_STDLIB}:{name}") for name in ("getargspec", "ArgSpec")),
        errors=_gone("inspect", "getargspec ArgSpec"),
    ),
    Break(
        id="fractions-gcd",
        kind=Kind.LOUD,
        library="Python",
        since="3.9",
        summary="`fractions.gcd` is gone",
        explanation="`math.gcd` agrees with it on positive integers. The old one also took floats and fractions, and "
        "gave its result the sign of the second argument.",
        before="common = fractions.gcd(a, b)",
        after="common = math.gcd(a, b)",
        rules=(Missing("fractions.gcd", f"{_STDLIB}:gcd"),),
        errors=_gone("fractions", "gcd"),
    ),
    Break(
        id="random-seed",
        kind=Kind.LOUD,
        library="Python",
        since="3.11",
        summary="`random.seed` refuses tensors, numpy integers and tuples",
        explanation="It seeded with the hash of anything that it did not know. A tensor's hash is its address, so that "
        "stream never repeated; the shim uses the tensor's value.",
        before="random.seed(base_seed + worker)",
        after="random.seed(int(base_seed + worker))",
        rules=(
            *_of_random(
                "seed", "seed", lambda site: site.value("a", 0).tensor or isinstance(site.constant("a", 0), tuple)
            ),
            Member("random.Random.__init__", f"{_RANDOM}:seed"),
        ),
        errors=(r"The only supported seed types are",),
    ),
    Break(
        id="random-sample-set",
        kind=Kind.LOUD,
        library="Python",
        since="3.11",
        summary="`random.sample` refuses sets and a dictionary's keys",
        explanation="It made a tuple of them. Sorting them, as the error suggests, gives another sample.",
        before="classes = random.sample(images.keys(), 5)",
        after="classes = random.sample(tuple(images.keys()), 5)",
        rules=_of_random("sample", "sample", conditions.takes_a_set),
        errors=(r"Population must be a sequence",),
    ),
    Break(
        id="random-shuffle-function",
        kind=Kind.LOUD,
        library="Python",
        since="3.11",
        summary="`random.shuffle` no longer takes a function to draw from",
        explanation="It was a way to shuffle two lists alike. A seeded `Random` does that too, in another order.",
        before="random.shuffle(names, lambda: 0.5)",
        after="for last in range(len(names) - 1, 0, -1):\n"
        "    chosen = int(0.5 * (last + 1))\n"
        "    names[last], names[chosen] = names[chosen], names[last]",
        rules=_of_random("shuffle", "shuffle", lambda site: site.argument("random", 1)),
        errors=(r"shuffle\(\) (takes 2 positional arguments but 3|got an unexpected keyword argument 'random')",),
    ),
    Break(
        id="random-float-bounds",
        kind=Kind.LOUD,
        library="Python",
        since="3.12",
        summary="`random.randint` and `randrange` refuse floats",
        explanation="They took any number that was whole, such as `1e6` or half of an even width.",
        before="left = random.randint(0, width / 2)",
        after="left = random.randint(0, int(width / 2))",
        rules=(
            *_of_random("randint", "with_whole_floats", conditions.takes_a_float),
            *_of_random("randrange", "with_whole_floats", conditions.takes_a_float),
        ),
        errors=(r"'(numpy\.)?float\d*' object cannot be interpreted as an integer",),
    ),
    Break(
        id="factorial-float",
        kind=Kind.LOUD,
        library="Python",
        since="3.10",
        summary="`math.factorial` refuses floats",
        explanation="It took any float that was whole.",
        before="ways = math.factorial(order / 2)",
        after="ways = math.factorial(int(order / 2))",
        rules=(Wrapped("math.factorial", f"{_STDLIB}:factorial", when=conditions.takes_a_float),),
        errors=(r"'(numpy\.)?float\d*' object cannot be interpreted as an integer",),
    ),
    Break(
        id="stdlib-methods",
        kind=Kind.LOUD,
        library="Python",
        since="3.9",
        summary="`getchildren`, `isAlive`, `encodestring` and other old spellings are gone",
        explanation="An XML element's `getchildren` and `getiterator` are `list` and `iter`, a thread's `isAlive` is "
        "`is_alive`, and `array` and `base64` say `bytes` where they said `string`.",
        before="corners = box.getchildren()",
        after="corners = list(box)",
        rules=(
            Method(
                "xml.etree.ElementTree.Element.getchildren",
                f"{_STDLIB}:getchildren",
                when=conditions.is_of_element_tree,
                edit=Template("list({})"),
            ),
            Method(
                "xml.etree.ElementTree.Element.getiterator",
                f"{_STDLIB}:getiterator",
                when=conditions.is_of_element_tree,
            ),
            Method("xml.etree.ElementTree.ElementTree.getiterator", f"{_STDLIB}:getiterator"),
            Method(
                "threading.Thread.isAlive",
                f"{_STDLIB}:is_alive",
                when=lambda site: site.file_imports("threading"),
                edit=Rename("is_alive"),
            ),
            Method("array.array.tostring", f"{_STDLIB}:tostring"),
            Method("array.array.fromstring", f"{_STDLIB}:fromstring"),
            Missing("base64.encodestring", "base64:encodebytes", edit=Rename("base64.encodebytes")),
            Missing("base64.decodestring", "base64:decodebytes", edit=Rename("base64.decodebytes")),
        ),
        errors=(
            r"Element(Tree)?' object has no attribute '(getchildren|getiterator)'",
            r"object has no attribute 'isAlive'",
            r"'array\.array' object has no attribute '(tostring|fromstring)'",
            *_gone("base64", "encodestring decodestring"),
        ),
    ),
    Break(
        id="json-encoding",
        kind=Kind.LOUD,
        library="Python",
        since="3.9",
        summary="`json.load` and `loads` refuse `encoding`",
        explanation="Python 3 had always ignored it.",
        before='labels = json.load(file, encoding="utf-8")',
        after="labels = json.load(file)",
        rules=tuple(
            Wrapped(f"json.{name}", f"{_STDLIB}:json_with_encoding", when=conditions.passing("encoding"))
            for name in ("load", "loads")
        ),
        errors=(r"__init__\(\) got an unexpected keyword argument 'encoding'",),
    ),
    Break(
        id="configparser-names",
        kind=Kind.LOUD,
        library="Python",
        since="3.12",
        summary="`SafeConfigParser` and `readfp` are gone",
        explanation="They were the old names of `ConfigParser` and `read_file`.",
        before="configparser.SafeConfigParser().readfp(file)",
        after="configparser.ConfigParser().read_file(file)",
        rules=(
            Missing(
                "configparser.SafeConfigParser", "configparser:ConfigParser", edit=Rename("configparser.ConfigParser")
            ),
            Method("configparser.RawConfigParser.readfp", f"{_STDLIB}:readfp", when=conditions.is_called),
        ),
        errors=(*_gone("configparser", "SafeConfigParser"), r"ConfigParser' object has no attribute 'readfp'"),
    ),
    Break(
        id="imp-module",
        kind=Kind.LOUD,
        library="Python",
        since="3.12",
        summary="the `imp` module is gone",
        explanation="`importlib` replaces it. The shim has `load_source`, `load_dynamic`, `find_module`, "
        "`load_module`, `new_module` and `reload`.",
        before='config = imp.load_source("config", path)',
        after='spec = importlib.util.spec_from_file_location("config", path)\n'
        'config = sys.modules["config"] = importlib.util.module_from_spec(spec)\n'
        "spec.loader.exec_module(config)",
        rules=(MissingModule("imp", "torchcompat.legacy.imp"),),
        errors=(r"No module named 'imp'",),
    ),
)
