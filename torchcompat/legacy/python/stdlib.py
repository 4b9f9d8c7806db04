"""Functions and methods that left Python's standard library."""

import inspect
import math
from typing import Any, List, Mapping, NamedTuple, Optional, Sequence, Tuple

from torchcompat import effects
from torchcompat._typing import Function


class ArgSpec(NamedTuple):
    args: List[str]
    varargs: Optional[str]
    keywords: Optional[str]
    defaults: Optional[Tuple[Any, ...]]


def getargspec(func: Function) -> ArgSpec:
    """Unlike the old one it accepts annotations, which the library functions that it is asked about have gained."""
    full = inspect.getfullargspec(func)
    return ArgSpec(full.args, full.varargs, full.varkw, full.defaults)


def formatargspec(
    args: Sequence[str],
    varargs: Optional[str] = None,
    varkw: Optional[str] = None,
    defaults: Optional[Sequence[Any]] = None,
    kwonlyargs: Sequence[str] = (),
    kwonlydefaults: Optional[Mapping[str, Any]] = None,
    annotations: Optional[Mapping[str, Any]] = None,
    *,
    formatvalue: Function = "={!r}".format,
) -> str:
    """Such as "(x, y=1, *rest)". Old decorators write their wrappers' source with it."""
    values = {**dict(zip(args[::-1], (defaults or ())[::-1])), **(kwonlydefaults or {})}
    types = {name: inspect.formatannotation(each) for name, each in (annotations or {}).items()}

    def spelled(name: str, stars: str = "") -> str:
        annotation = f": {types[name]}" if name in types else ""
        return stars + name + annotation + (formatvalue(values[name]) if name in values else "")

    star = [spelled(varargs, "*")] if varargs else ["*"] * bool(kwonlyargs)
    parts = [*map(spelled, args), *star, *map(spelled, kwonlyargs), *([spelled(varkw, "**")] if varkw else [])]
    return f"({', '.join(parts)})" + (f" -> {types['return']}" if "return" in types else "")


def gcd(a: Any, b: Any) -> Any:
    """Unlike `math.gcd` it takes floats and fractions, and has the sign of `b`."""
    while b:
        a, b = b, a % b
    return a


def factorial(original: Function, number: Any) -> Any:
    if isinstance(number, float) and math.isfinite(number) and number == int(number):
        effects.note("factorial-float")
        number = int(number)
    return original(number)


def json_with_encoding(original: Function, *args: Any, **kwargs: Any) -> Any:
    """Python 3 always ignored `encoding`. A decoder class of the caller's may still want it."""
    if "encoding" in kwargs and kwargs.get("cls") is None:
        effects.note("json-encoding")
        del kwargs["encoding"]
    return original(*args, **kwargs)


def _renamed(break_id: str, call: Function) -> Function:
    def method(original: Optional[Function], self: Any, *args: Any, **kwargs: Any) -> Any:
        if original is not None:
            return original(self, *args, **kwargs)
        effects.note(break_id)
        return call(self, *args, **kwargs)

    return method


getchildren = _renamed("stdlib-methods", list)
getiterator = _renamed("stdlib-methods", lambda self, tag=None: list(self.iter(tag)))
is_alive = _renamed("stdlib-methods", lambda self: self.is_alive())
tostring = _renamed("stdlib-methods", lambda self: self.tobytes())
fromstring = _renamed("stdlib-methods", lambda self, data: self.frombytes(data))
readfp = _renamed("configparser-names", lambda self, fp, filename=None: self.read_file(fp, filename))
