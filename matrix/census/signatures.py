"""The parameters of the installed release's functions."""

import collections
import functools
import inspect
import re
from pathlib import Path
from typing import NamedTuple, Optional

import torch

from matrix.census.inputs import HAS_VARIABLES


class Parameter(NamedTuple):
    name: str
    type: str = ""  # as torch's argument parser spells it; empty for a Python function
    default: Optional[str] = None  # as source
    is_keyword_only: bool = False


def of_python(function, skip=0):
    """Empty if the function tells nothing of its parameters."""
    function = function.__init__ if inspect.isclass(function) else function
    try:
        found = list(inspect.signature(function).parameters.values())[skip:]
    except (TypeError, ValueError):
        return []
    return [
        Parameter(one.name, "", None if one.default is one.empty else repr(one.default), one.kind is one.KEYWORD_ONLY)
        for one in found
        if one.kind is not one.VAR_KEYWORD
    ]


def of_builtin(name, is_method):
    """Every overload, deprecated ones too. A method's lack the tensor itself."""
    # The linker stores a text that ends another only once, so "sum(...)" may be the end of "cumsum(...)".
    texts = [text for other, found in _parser_texts().items() if _may_hold(other, name) for text in found]
    overloads = [_parse(text) for text in sorted(set(texts))]
    of_functions = [one for one in overloads if any(parameter.name == "input" for parameter in one)]
    if is_method:
        return [[], *(one for one in overloads if one not in of_functions)]
    if HAS_VARIABLES and not of_functions:  # a function called the method
        return [*overloads, *([Parameter("input", "Tensor"), *one] for one in [[], *overloads])]
    return of_functions + [one for one in overloads if one not in of_functions and not _is_of_method(one, of_functions)]


def _may_hold(other, name):
    return other == name or (other.endswith(name) and len(name) > 2 and not other.startswith("sparse_"))


def _is_of_method(overload, of_functions):
    names = [parameter.name for parameter in overload]
    return any(names == [one.name for one in other if one.name not in ("input", "out")] for other in of_functions)


@functools.lru_cache(maxsize=None)
def _parser_texts():
    """torch's argument parser is set up from texts such as "add(Tensor input, Tensor other)", kept in the library."""
    bindings = Path(torch.__file__).with_name("lib") / "libtorch_python.so"
    library = (bindings if bindings.exists() else Path(torch._C.__file__)).read_bytes()  # one file before 1.0
    texts = collections.defaultdict(list)
    for name, parameters in re.findall(rb"\0([a-z_]\w*)\(([ -~]+)\)(?:\|deprecated)?(?=\0)", library):
        texts[name.decode()].append(parameters.decode())
    return texts


def _parse(text):
    parameters, is_keyword_only = [], False
    for part in text.split(", "):
        match = re.fullmatch(r"([\w:*]+)(?:\[\d\])?\?? (\w+)(?:=(.+))?", part)
        if match:
            parameters.append(Parameter(match.group(2), match.group(1), match.group(3), is_keyword_only))
        is_keyword_only = is_keyword_only or part == "*"
    return parameters
