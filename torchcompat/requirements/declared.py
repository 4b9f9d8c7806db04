"""The distributions that a project's files for pip, conda and setuptools ask for."""

import ast
import configparser
import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Iterable, Iterator, List, NamedTuple, Optional, Set

from packaging.requirements import InvalidRequirement, Requirement

from torchcompat.folders import relative
from torchcompat.source import manifests
from torchcompat.source.reading import Unreadable, read
from torchcompat.source.scopes import literal
from torchcompat.source.text import folders_up, included_by, place_of, printable, read_lines

_FOR_DEVELOPERS = r"(?i)(?<![a-z])(dev|develop|tests?|testing|docs?|lint|constraints)(?![a-z])"
_TABLES = ("project.dependencies", "tool.poetry.dependencies", "packages", "default")  # the last two are Pipenv's
_FROZEN_FROM = 15  # exact pins, and nothing else, in one file: the output of `pip freeze`
_PIP_INSTALL = r"\bpip3?\s+(?:-\S+\s+)*install\s+([^;&|#]*)"
_TAKES_A_VALUE = r"-[qU]*[rcefit]|--(requirement|constraint|editable|find-links|(extra-)?index-url|target|trusted-host)"


class Declared(NamedTuple):
    text: str
    place: str
    requirement: Optional[Requirement]  # None for an option, a URL, a path, or what pip could not read
    is_for_conda: bool = False  # whose names are not PyPI's
    is_frozen: bool = False  # one of all that happened to be installed


def declared(start: Path, root: Path, unread: List[str]) -> List[Declared]:
    """From the folder of `start` up to `root`, the nearest first. Files that can't be parsed go to `unread`."""
    found: List[Declared] = []
    seen: Set[Path] = set()
    for folder in folders_up(start, root):
        lists, metadata, *_ = manifests.manifests_in(folder)
        for path in (*lists, *metadata):
            if not re.search(_FOR_DEVELOPERS, path.stem):
                found += _read(path, root, seen, unread)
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


def _read(path: Path, root: Path, seen: Set[Path], unread: List[str]) -> Iterator[Declared]:
    if path in seen:
        return
    seen.add(path)
    lines, name = read_lines(path), path.name.lower()
    if name in ("setup.py", "setup.cfg"):
        texts = _in_setup_py(path) if name == "setup.py" else _in_setup_cfg(lines)
        yield from (_for_pip(text, place_of(path, manifests.line_of(text, lines), root)) for text in texts)
        return
    try:
        entries = list(_in_structured(path, root) if manifests.is_structured(path) else _in_list(path, lines, root))
    except ValueError as error:
        unread.append(printable(f"{relative(path, root)}: {error}"))
        return
    named = [entry.requirement for entry in entries if entry.requirement]
    is_frozen = sum("==" in str(one.specifier) for one in named) >= max(_FROZEN_FROM, len(named) * 0.8)
    is_frozen = name == "pipfile.lock" or (is_frozen and name not in ("pipfile", "pyproject.toml"))
    yield from (entry._replace(is_frozen=is_frozen) for entry in entries)
    for included in included_by(path, lines, root, ("-r", "--requirement")):
        if not re.search(_FOR_DEVELOPERS, included.stem):
            yield from _read(included, root, seen, unread)


def _in_structured(path: Path, root: Path) -> Iterator[Declared]:
    for text, line, is_for_conda in manifests.dependencies(path, _TABLES):
        yield (_for_conda if is_for_conda else _for_pip)(text, place_of(path, line, root))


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


def _for_pip(text: str, place: str) -> Declared:
    if " @ file://" in text:  # what `pip freeze` prints for a package that conda installed
        return _for_conda(text.partition(" @ ")[0], place)
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        # pip once took `six>=1.*` and `six>=1.0,`, and Poetry writes `six^1.0`; the name still stands.
        name = re.fullmatch(r"([A-Za-z\d](?:[\w.-]*[A-Za-z\d])?)\s*[<>=~!^]+\s*v?\d[\w.*+<>=~!^|,\s]*", text)
        return Declared(text, place, Requirement(name.group(1)) if name else None)
    is_a_file = re.search(r"(?i)\.(whl|zip|tar|gz|tgz|bz2|tbz|xz|txz|tlz|lz|lzma)$", requirement.name)
    return Declared(text, place, None if requirement.url or is_a_file else requirement)


def _for_conda(text: str, place: str) -> Declared:
    name, version = re.split(r"[\s=<>!~]+|$", text.rpartition("::")[2], maxsplit=1)
    is_exact = not re.search("[<>!~*]", text) and re.match(r"\d+(\.\d+)*(?![^\s=])", version)
    parsed = _for_pip(f"{name}=={is_exact.group()}" if is_exact else name, place)
    return Declared(text, place, parsed.requirement, is_for_conda=True)
