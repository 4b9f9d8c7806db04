"""Python 2's `str`, which held text and bytes alike.

It becomes today's `str`, decoded as UTF-8. A byte that is no UTF-8 is kept as a surrogate, so none is lost.
"""

import builtins
import codecs
import functools
import io
import os
import sys
from typing import Any, Dict, List, Optional

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.folders import is_installed

_UTF_8 = ("utf-8", "surrogateescape")
_OF_TEXT = "count endswith find lower lstrip replace rstrip split splitlines startswith strip"


def as_bytes(value: Any) -> Any:
    return value.encode(*_UTF_8) if isinstance(value, str) else value


def _as_text(value: Any) -> Any:
    return bytes.decode(value, *_UTF_8) if isinstance(value, bytes) else value


def _noted(value: Any) -> Any:
    effects.note("python2-strings")
    return value


class text:
    """Stands for a value whose `decode`, `encode` or `translate` is about to be called."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def __getattr__(self, name: str) -> Any:
        if not isinstance(self._value, (str, bytes)):
            return getattr(self._value, name)
        methods: Dict[str, Function] = {"decode": _decode, "encode": _encode, "translate": _translate}
        return functools.partial(methods[name], self._value)


def _is_for_text(encoding: str) -> bool:
    """Others, such as "hex" and "base64", go from bytes to bytes."""
    return bool(codecs.lookup(encoding)._is_text_encoding)


def _decode(value: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    if isinstance(value, str):
        value = _noted(as_bytes(value))
    if encoding.replace("-", "_") == "string_escape":
        return _as_text(value.decode("unicode_escape", errors).encode("latin-1"))
    return _as_text(codecs.decode(value, encoding, errors))


def _encode(value: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    value = _as_text(value) if _is_for_text(encoding) else as_bytes(value)
    is_same = codecs.lookup(encoding).name == "utf-8"
    return _noted(value if is_same else _as_text(codecs.encode(value, encoding, errors)))


def _translate(value: Any, table: Optional[Dict[int, Any]], deleted: str) -> Any:
    return _noted(_as_text(value).translate({**(table or {}), **dict.fromkeys(map(ord, deleted))}))


class _Read(bytes):
    """What a binary file gives at one read: bytes to a library, and text to code that treats it as that."""

    def __eq__(self, other: object) -> bool:
        return bytes.__eq__(self, _noted(as_bytes(other)) if isinstance(other, str) else other)

    def __ne__(self, other: object) -> bool:
        return self.__eq__(other) is not True

    def __contains__(self, part: Any) -> bool:
        return bytes.__contains__(self, as_bytes(part))

    def __str__(self) -> str:
        return str(_as_text(self))

    def __radd__(self, other: Any) -> Any:
        return other + (_as_text(self) if isinstance(other, str) else bytes(self))

    def __reduce__(self) -> Any:
        return bytes, (bytes(self),)

    __hash__ = bytes.__hash__


def _of_text(name: str) -> Function:
    def method(self: bytes, *args: Any) -> Any:
        is_binary = any(isinstance(argument, bytes) for argument in args)
        return getattr(bytes(self) if is_binary else _noted(_as_text(self)), name)(*args)

    return method


for _name in _OF_TEXT.split():
    setattr(_Read, _name, _of_text(_name))


def _is_read_by_project() -> bool:
    """A library that is handed a binary file counts on bytes."""
    return not is_installed(sys._getframe(2).f_code.co_filename)


class _Binary:
    """Mixed into a binary file, which then takes text too, and gives its lines as text."""

    def write(self: Any, data: Any) -> Any:
        return super().write(_noted(as_bytes(data)) if isinstance(data, str) else data)  # type: ignore[misc]

    def read(self: Any, size: Optional[int] = -1) -> Any:
        data = super().read(size)  # type: ignore[misc]
        return _Read(data) if _is_read_by_project() else data

    def readline(self: Any, size: Optional[int] = -1) -> Any:
        line = super().readline(size)  # type: ignore[misc]
        return _noted(_as_text(line)) if _is_read_by_project() else line

    def __next__(self: Any) -> Any:
        line = super().readline()  # type: ignore[misc]
        if not line:
            raise StopIteration
        return _noted(_as_text(line))


class _Reader(_Binary, io.BufferedReader):
    pass


class _Writer(_Binary, io.BufferedWriter):
    pass


class _Updater(_Binary, io.BufferedRandom):
    pass


class _TextWriter(io.TextIOWrapper):
    def write(self, data: Any) -> Any:
        if isinstance(data, str):
            return super().write(data)
        self.flush()
        return self.buffer.write(_noted(data))


class StringIO(_Binary, io.BytesIO):
    """It gives text, unless it was given bytes."""

    def __init__(self, contents: Any = "") -> None:
        super().__init__(as_bytes(contents))
        self._has_bytes = not isinstance(contents, str)

    def write(self, data: Any) -> Any:
        self._has_bytes |= not isinstance(data, str)
        return io.BytesIO.write(self, as_bytes(data))

    def getvalue(self) -> Any:
        return super().getvalue() if self._has_bytes else _as_text(super().getvalue())


def open(name: Any, mode: str = "r", buffering: int = -1) -> Any:
    newline = None if "U" in mode or os.name == "nt" else "\n"  # elsewhere a line kept its "\r"
    mode = mode.replace("U", "").replace("t", "").replace("rw", "r") or "r"
    if mode == "r":
        return builtins.open(name, encoding=_UTF_8[0], errors=_UTF_8[1], newline=newline)
    kind: Any = _Updater if "+" in mode else _Reader if "r" in mode else _Writer
    raw = io.FileIO(name, mode)
    if "b" in mode:
        return kind(raw, 1 if buffering == 0 else io.DEFAULT_BUFFER_SIZE)
    stream: Any = _TextWriter(kind.__bases__[1](raw), *_UTF_8, newline, line_buffering=buffering in (0, 1))
    stream.mode = mode
    return stream


def opening(fdopen: Function) -> Function:
    return open


def unpickling(load: Function) -> Function:
    return functools.partial(_unpickle, load)


def _unpickle(load: Function, source: Any, **options: Any) -> Any:
    """Latin-1 keeps every byte, and numpy takes its arrays from that. What is UTF-8 then becomes the text it was."""
    effects.note("python2-pickles")
    source = source.buffer if isinstance(source, io.TextIOWrapper) else as_bytes(source)
    return _decoded(load(source, **{"encoding": "latin-1", **options}), {})


def _decoded(value: Any, seen: Dict[int, Any]) -> Any:
    kind = type(value)
    if kind is str:
        try:
            return value if value.isascii() else value.encode("latin-1").decode()
        except UnicodeError:
            return value
    if id(value) in seen or not (isinstance(value, (dict, list, set)) or kind is tuple or hasattr(value, "__dict__")):
        return value
    if kind is tuple:
        parts = tuple(_decoded(part, seen) for part in value)
        return value if all(new is old for new, old in zip(parts, value)) else parts
    seen[id(value)] = value
    if isinstance(value, list) and not (value and isinstance(value[0], (int, float)) and type(value[-1]) is not str):
        value[:] = [_decoded(item, seen) for item in value]
    elif isinstance(value, (dict, set)):
        _decode_members(value, seen)
    elif type(getattr(value, "__dict__", None)) is dict and not callable(value):
        _decode_members(vars(value), seen)
    return value


def _decode_members(members: Any, seen: Dict[int, Any]) -> None:
    old: List[Any] = list(members.items() if isinstance(members, dict) else members)
    new = [_decoded(member, seen) for member in old]
    if any(one is not other for one, other in zip(old, new)):
        members.clear()
        members.update(dict(new) if isinstance(members, dict) else new)
