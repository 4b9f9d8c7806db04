"""The modules that a project imports and that are neither its own nor Python's."""

import ast
import os
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import DefaultDict, FrozenSet, Iterator, List, NamedTuple, Optional, Set, Tuple

from torchcompat import distributions
from torchcompat.catalog import BREAKS
from torchcompat.catalog.rules import MissingModule
from torchcompat.folders import STANDARD_LIBRARY
from torchcompat.source.code import Code
from torchcompat.source.handlers import Guard, guards
from torchcompat.source.project import python_files
from torchcompat.source.reading import Source
from torchcompat.source.scopes import literal

# Part of Python on some system or in some release; older Pythons have no list of their own.
_SOMETIMES_STANDARD = """
    __main__ _winapi curses dataclasses fcntl graphlib grp msvcrt nt posix pwd readline resource termios tkinter tomllib
    winreg winsound zoneinfo
"""
_IMPORTERS = ("import_module", "__import__")


class Import(NamedTuple):
    module: str  # the part of the dotted name that tells the distribution
    line: int
    is_optional: bool  # whether the code goes on without it
    sure: str = ""  # "module" or "module:name", if the statement stands at the top level of its file


def standard_modules() -> FrozenSet[str]:
    """With those that `run` brings back."""
    folders = [os.path.join(STANDARD_LIBRARY[0], inner) for inner in ("", "lib-dynload", "../DLLs")]
    files = (name.partition(".")[0] for folder in filter(os.path.isdir, folders) for name in os.listdir(folder))
    rules = (rule for record in BREAKS.values() if record.library == "Python" for rule in record.rules)
    restored = (rule.target for rule in rules if isinstance(rule, MissingModule) and rule.use)
    listed = getattr(sys, "stdlib_module_names", ())
    return frozenset((*files, *restored, *listed, *sys.builtin_module_names, *_SOMETIMES_STANDARD.split()))


def imports_in(source: Source) -> Iterator[Import]:
    for node, name in _named(source):
        found = guards(node, source.scopes)
        if Guard.TYPE_CHECKING not in found:
            module = distributions.known_part(name)
            is_for_some = found & {Guard.VERSION_TEST, Guard.PLATFORM_TEST} and module not in distributions.BY_MODULE
            is_optional = bool(is_for_some or found & {Guard.CAUGHT, Guard.CATCH_ALL})
            is_sure = source.scopes.parents.get(node) is source.scopes.tree
            spelled = ":".join(name.rsplit(".", 1)) if isinstance(node, ast.ImportFrom) else name
            sure = spelled.replace(":*", "") if is_sure else ""
            yield Import(module, getattr(node, "lineno", 1), is_optional, sure)


def imports_in_text(code: str) -> Iterator[Import]:
    """For a file that can't be parsed, such as one for Python 2. `code` has no strings or comments."""
    for number, line in enumerate(code.split("\n"), 1):
        statement = re.match(r"\s*(?:from\s+(\w[\w.]*)\s+import\b|import\s+([^;]+))", line)
        names = (statement.group(1) or statement.group(2)) if statement else ""
        for name in re.findall(r"(?:^|,)\s*([A-Za-z_][\w.]*)", names):
            yield Import(distributions.known_part(name), number, False)


def _named(source: Source) -> Iterator[Tuple[ast.AST, str]]:
    for plain in source.scopes.nodes(ast.Import):
        yield from ((plain, alias.name) for alias in plain.names)
    for statement in source.scopes.nodes(ast.ImportFrom):
        if not statement.level:
            yield from ((statement, f"{statement.module}.{alias.name}") for alias in statement.names)
    for call in source.scopes.nodes(ast.Call):
        if getattr(call.func, "attr", getattr(call.func, "id", "")) in _IMPORTERS and call.args:
            name = literal(call.args[0])
            if isinstance(name, str) and re.fullmatch(r"\w[\w.]*", name):
                yield call, name


class OwnModules:
    """Every file and folder of a project that an import can mean. Old projects add to `sys.path` freely."""

    def __init__(self, code: Code) -> None:
        self._root = root = code.root
        self._places: DefaultDict[str, List[Path]] = defaultdict(list)
        files = [path for path in python_files([root]) if path.suffix == ".py"]
        folders = {folder for path in files for folder in path.parents if root in (folder, *folder.parents)}
        built = (path for folder in folders for pattern in ("*.so", "*.pyd") for path in folder.glob(pattern))
        # The words of each line such as `sys.path.append("core")`.
        lines = (line for path in files for line in re.findall(r"sys\.path.*", code.text(path)))
        self._added = {word for line in lines for word in re.findall(r"[\w-]+", line)}
        self._code, self._modules = code, {*folders, *(path.with_suffix("") for path in files)}
        self._inner: DefaultDict[str, Set[str]] = defaultdict(set)  # {"a": {"b"}} for `from a.b import c`
        for path in files:
            for package, name in re.findall(r"(?m)^\s*(?:from|import) +(\w+)(?:\.| +import +)(\w+)", code.text(path)):
                self._inner[package].add(name)
        for path in (*files, *folders, *built):
            self._places[path.name.partition(".")[0]].append(path)

    def has(self, module: str, importer: Path, is_declared: bool) -> bool:
        places = self._places.get(module.partition(".")[0], [])
        if not (is_declared or module in distributions.BY_MODULE or module in distributions.UNAVAILABLE):
            return bool(places)
        if self._holds_package(module):
            return True
        # `utils/yaml.py` does not hide PyYAML, not even from itself.
        return any(self._hides_a_library(place, importer) for place in places if place not in (importer, self._root))

    def _holds_package(self, module: str) -> bool:
        """Whether a folder of that name has a module that the project imports from it, with or without __init__.py."""
        inner = self._inner.get(module, ())
        folders = (place for place in self._places.get(module, ()) if place.parent == self._root)
        return any(folder / name in self._modules for folder in folders for name in inner)

    def folder_to_add(self, module: str, importer: Path) -> Optional[Path]:
        """The folder that must be on `sys.path` for this import of a package, if Python would not look there."""
        places = self._places.get(module, [])
        if any(place.parent.name in self._added for place in places):
            return None
        # What has a setup.py beside it was meant to be installed.
        for place in places:
            is_installable = (place.parent / "setup.py").exists() and (place / "__init__.py").exists()
            if is_installable and place.parent != self._root:
                return place.parent
        if self._root / module not in places or any(place.parent == importer.parent for place in places):
            return None
        return self._root if self._code.looks_like_a_script(importer) else None

    def _hides_a_library(self, place: Path, importer: Path) -> bool:
        folder = place.parent
        if folder.name in self._added:
            return True
        is_on_the_path = folder == self._root or not (folder / "__init__.py").exists() or _has_a_script(folder)
        if (place / "__init__.py").exists():
            return is_on_the_path
        # Any installed package outranks a folder without __init__.py, such as the logs in `wandb/`.
        return is_on_the_path and folder in importer.parents and (not place.is_dir() or place.name == "datasets")


def _has_a_script(folder: Path) -> bool:
    return any(path.stem.startswith(("main", "train", "run")) for path in folder.glob("*.py"))
