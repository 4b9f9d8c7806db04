"""The files in which a project declares what it needs, and the dependencies in those that are YAML, TOML or JSON."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any, Dict, Iterator, List, NamedTuple, Sequence

from torchcompat.source.project import README
from torchcompat.source.text import read_lines, read_text

# In order of trust. Names are in lower case, and relative to the folder that they speak for.
_NAMES = (
    r"((.*[-_.])?(requirements?|reqs|constraints)([-_.].*)?|requirements/.*)\.(txt|in|pip)|requirements|pipfile(\.lock)?"
    r"|(.*[-_.])?(env|environments?|conda)([-_.].*)?\.ya?ml|(conda.*|environment|spec-file)\.txt",
    r"setup\.py|setup\.cfg|pyproject\.toml",
    r"(docker/)?([^/]*\.)?(dockerfile|containerfile)([-_.].*)?",
    rf"{README}|install(ation)?\.(md|rst|txt)",
)
_SUBFOLDERS = ("requirements", "docker")
_YAML = (".yml", ".yaml")
_ELSEWHERE = {"git", "url", "path", "file"}


class Manifests(NamedTuple):
    lists: List[Path]  # for pip, conda and Pipenv
    metadata: List[Path]  # the package's own
    dockerfiles: List[Path]
    readmes: List[Path]


class Listed(NamedTuple):
    text: str
    line: int
    is_for_conda: bool = False


def manifests_in(folder: Path) -> Manifests:
    names = _file_names(folder)
    found = Manifests(*([folder / name for name in names if re.fullmatch(one, name.lower())] for one in _NAMES))
    others = (folder / name for name in names if name.endswith(_YAML) and folder / name not in found.lists)
    found.lists.extend(path for path in others if "dependencies:" in read_text(path))  # a conda file can have any name
    return found


def is_structured(path: Path) -> bool:
    return path.suffix.lower() in (*_YAML, ".toml", ".lock") or path.name.lower() == "pipfile"


def dependencies(path: Path, tables: Sequence[str] = ()) -> List[Listed]:
    """What a structured file lists; of TOML and JSON, in these dotted `tables` if given. Raises ValueError."""
    if path.suffix.lower() in _YAML:
        return list(_in_yaml(read_text(path)))
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    document = (json if path.suffix == ".lock" else tomllib).loads(read_text(path))
    found: List[str] = []
    for keys in (name.split(".") for name in tables) if tables else [[]]:
        value = document
        for key in keys:
            value = value.get(key, {}) if isinstance(value, dict) else {}
        found += _in_table(value if isinstance(value, dict) else {"": value})
    lines = read_lines(path)
    return [Listed(text, line_of(text, lines)) for text in found]


def line_of(requirement: str, lines: List[str]) -> int:
    """The first line that names its distribution."""
    name = re.escape(re.split(r"[^\w.-]", requirement)[0])
    return next((at for at, line in enumerate(lines, 1) if re.search(rf"""(^|["'\s]){name}(?![\w.-])""", line)), 1)


def _in_yaml(text: str) -> Iterator[Listed]:
    import yaml

    def items(mapping: Any, key: str) -> List[Any]:
        pairs = mapping.value if isinstance(mapping, yaml.MappingNode) else ()
        return [item for name, node in pairs if name.value == key and node.id == "sequence" for item in node.value]

    try:  # nodes and not values, for their lines
        documents = list(yaml.compose_all(text.expandtabs(), yaml.SafeLoader))
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split()).replace('in "<unicode string>", ', "at ")) from None
    for item in (item for document in documents for item in items(document, "dependencies")):
        for node in (node for node in (item, *items(item, "pip")) if node.id == "scalar"):
            yield Listed(node.value, node.start_mark.line + 1, node is item)


def _in_table(table: Dict[str, Any]) -> Iterator[str]:
    """Lists of requirements, and the ``name = "^1.2"`` or ``name = {version = "1.2"}`` of Poetry and Pipenv."""
    for name, value in table.items():
        if isinstance(value, list):
            for item in value:
                yield from [item] if isinstance(item, str) else _in_table({name: item})
        elif isinstance(value, str):
            yield f"{name}{'==' * value[:1].isdigit()}{value.lstrip('*')}"
        elif not isinstance(value, dict) or value.get("optional"):
            continue
        elif value.keys() & _ELSEWHERE:
            yield f"{name} = {json.dumps(value, default=str)}"
        elif value.keys() & {"version", "extras"} and not value.keys() & {"name", "dependencies"}:
            yield from _in_table({name: value.get("version", "*")})
        elif not re.search("optional|group|dev", name):  # a library pins its oldest torch for its tests
            yield from _in_table(value)


def _file_names(folder: Path) -> List[str]:
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return []
    inner = [f"{name}/{below}" for name in names if name.lower() in _SUBFOLDERS for below in _file_names(folder / name)]
    return names + inner
