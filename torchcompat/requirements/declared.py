"""The distributions that a project's files for pip, conda and setuptools ask for."""

import ast
import configparser
import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Iterable, Iterator, List, NamedTuple, Optional, Set

from packaging.requirements import InvalidRequirement, Requirement

from torchcompat.dating.declared import declaring_files
from torchcompat.source.reading import Unreadable, read
from torchcompat.source.scopes import literal
from torchcompat.source.text import folders_up, included_by, place_of, read_lines

_FOR_DEVELOPERS = r"(?i)(?<![a-z])(dev|develop|tests?|testing|docs?|lint|constraints)(?![a-z])"
_FROZEN_FROM = 15  # exact pins, and nothing else, in one file: the output of `pip freeze`
_PIP_INSTALL = r"\bpip3?\s+(?:-\S+\s+)*install\s+([^;&|#]*)"
_TAKES_A_VALUE = r"-[qU]*[rcefit]|--(requirement|constraint|editable|find-links|(extra-)?index-url|target|trusted-host)"


class Declared(NamedTuple):
    text: str
    place: str
    requirement: Optional[Requirement]  # None for an option, a URL, a path, or what pip could not read
    is_for_conda: bool = False  # whose names are not PyPI's
    is_frozen: bool = False  # one of all that happened to be installed


def declared(start: Path, root: Path) -> List[Declared]:
    """From the folder of `start` up to `root`, the nearest first."""
    found: List[Declared] = []
    seen: Set[Path] = set()
    for folder in folders_up(start, root):
        lists, metadata, *_ = declaring_files(folder)
        for path in (*lists, *metadata):
            if not re.search(_FOR_DEVELOPERS, path.stem):
                found += _read(path, root, seen)
    return found


def installed_by(command: str, place: str) -> Iterator[Declared]:
    """What a notebook's line such as ``!pip install six`` asks for."""
    for arguments in re.findall(_PIP_INSTALL, command):
        with suppress(ValueError):  # a quote that is not closed
            words = shlex.split(arguments)
            for before, word in zip(["", *words], words):
                if re.fullmatch(_TAKES_A_VALUE, before):
                    yield _for_pip(f"{before} {word}", place)
                elif not word.startswith(("-", ">", "2>", "/dev/")):
                    yield _for_pip(word, place)


def _read(path: Path, root: Path, seen: Set[Path]) -> Iterator[Declared]:
    if path in seen:
        return
    seen.add(path)
    lines, name = read_lines(path), path.name.lower()
    if name in ("setup.py", "setup.cfg", "pyproject.toml", "pipfile"):
        texts = (
            _in_setup_py(path) if name == "setup.py" else (_in_setup_cfg if name == "setup.cfg" else _in_toml)(lines)
        )
        yield from (_for_pip(text, place_of(path, _line_of(text, lines), root)) for text in texts)
        return
    entries = list(
        _in_conda_file(path, lines, root) if path.suffix in (".yml", ".yaml") else _in_list(path, lines, root)
    )
    named = [entry.requirement for entry in entries if entry.requirement]
    is_frozen = sum("==" in str(one.specifier) for one in named) >= max(_FROZEN_FROM, len(named) * 0.8)
    yield from (entry._replace(is_frozen=is_frozen) for entry in entries)
    for included in included_by(path, lines, root, ("-r", "--requirement")):
        yield from _read(included, root, seen)


def _in_list(path: Path, lines: List[str], root: Path) -> Iterator[Declared]:
    text, first = "", 0
    for number, line in enumerate([*lines, ""], 1):
        first = first if text else number
        text += re.sub(r"(^|\s)#.*", "", line)
        if text.endswith("\\"):
            text = text[:-1]
            continue
        text = re.sub(r"\s--hash[= ]\S+", "", text).strip()
        if text and not list(included_by(path, [text], root, ("-r", "--requirement"))):
            # `conda list` and `pip list` print columns, and `conda list --export` prints name=version=build.
            is_from_conda = re.fullmatch(r"[\w.-]+(=[\w.*!+]+){1,2}|[\w.-]+\s+\d\S*(\s+\w\S*)*", text)
            yield (_for_conda if is_from_conda else _for_pip)(text, place_of(path, first, root))
        text = ""


def _in_conda_file(path: Path, lines: List[str], root: Path) -> Iterator[Declared]:
    inside, pip_depth = False, None
    for number, line in enumerate(lines, 1):
        inside = line.startswith("dependencies") if line[:1].isalpha() else inside
        item = re.match(r"(\s*)-\s+(.*?)\s*(\s#.*)?$", line)
        if inside and item:
            depth, text, place = len(item.group(1)), item.group(2).strip("\"'"), place_of(path, number, root)
            if re.fullmatch(r"pip\s*:", text):
                pip_depth = depth
            elif pip_depth is not None and depth > pip_depth:
                yield _for_pip(text, place)
            else:
                pip_depth = None
                yield _for_conda(text, place)


def _in_setup_py(path: Path) -> Iterator[str]:
    """The strings that `install_requires` spells out, itself or through variables. Nothing is run."""
    try:
        scopes = read(path).scopes
    except Unreadable:
        return
    values = [keyword.value for keyword in scopes.nodes(ast.keyword) if keyword.arg == "install_requires"]
    for value in values:  # which grows
        parts: Iterable[Optional[ast.AST]] = getattr(value, "elts", ())
        if isinstance(value, ast.BinOp) and isinstance(value.op, ast.Add):
            parts = value.left, value.right
        elif isinstance(value, ast.Name):
            parts = [getattr(scopes.parents.get(scopes.binding(value) or value), "value", None)]
        elif isinstance(literal(value), str):
            yield literal(value)
        values += [part for part in parts if isinstance(part, ast.expr) and part not in values]


def _in_setup_cfg(lines: List[str]) -> List[str]:
    parser = configparser.RawConfigParser(strict=False, inline_comment_prefixes="#")
    with suppress(configparser.Error):  # what could be read stays
        parser.read_file(lines)
    value = parser.get("options", "install_requires", fallback="")
    return [line for line in (value if isinstance(value, list) else value.splitlines()) if line]


def _in_toml(lines: List[str]) -> Iterator[str]:
    """The plain forms of PEP 621, Poetry and Pipfile. Python has a parser for TOML only from 3.11 on."""
    _, *parts = re.split(r"(?m)^\[+([^\]\n]+)\].*", "\n".join(line.partition(" #")[0] for line in lines))
    tables = dict(zip(parts[::2], (re.sub(r"(?m)^\s*#.*", "", body) for body in parts[1::2])))
    string = r""""[^"\n]*"|'[^'\n]*'"""
    for array in re.findall(rf"(?m)^dependencies\s*=\s*\[((?:{string}|[\s,])*)\]", tables.get("project", "")):
        yield from (text[1:-1] for text in re.findall(string, array))
    for table in ("tool.poetry.dependencies", "packages"):
        for name, value in re.findall(r"""(?m)^["']?([\w.-]+)["']?\s*=\s*(.*)""", tables.get(table, "")):
            pin = re.fullmatch(r"""["'](?:==)?(\d[\w.]*)["']\s*""", value)
            if re.search(r"\b(git|url|path|file)\s*=", value):
                yield f"{name} = {value}"
            elif name != "python" and "optional" not in value:
                yield f"{name}=={pin.group(1)}" if pin else name


def _line_of(text: str, lines: List[str]) -> int:
    name = re.escape(re.split(r"[^\w.-]", text)[0])
    return next(
        (number for number, line in enumerate(lines, 1) if re.search(rf"""(^|["'\s]){name}(?![\w.-])""", line)), 1
    )


def _for_pip(text: str, place: str) -> Declared:
    if " @ file://" in text:  # what `pip freeze` prints for a package that conda installed
        return _for_conda(text.partition(" @ ")[0], place)
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        # pip once took `six>=1.*` and `six>=1.0,`; the name still stands.
        name = re.fullmatch(r"([A-Za-z\d](?:[\w.-]*[A-Za-z\d])?)\s*[<>=~!]+\s*v?\d[\w.*+<>=~!,\s]*", text)
        return Declared(text, place, Requirement(name.group(1)) if name else None)
    is_a_file = re.search(r"(?i)\.(whl|zip|tar|gz|tgz|bz2|tbz|xz|txz|tlz|lz|lzma)$", requirement.name)
    return Declared(text, place, None if requirement.url or is_a_file else requirement)


def _for_conda(text: str, place: str) -> Declared:
    name, version = re.split(r"[\s=<>!~]+|$", text.rpartition("::")[2], maxsplit=1)
    is_exact = not re.search("[<>!~*]", text) and re.match(r"\d+(\.\d+)*(?![^\s=])", version)
    parsed = _for_pip(f"{name}=={is_exact.group()}" if is_exact else name, place)
    return Declared(text, place, parsed.requirement, is_for_conda=True)
