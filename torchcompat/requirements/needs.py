"""What a project declares, joined with what it imports."""

import ast
import os
import re
from pathlib import Path
from typing import Dict, Iterator, List, NamedTuple, Optional, Tuple

from packaging.requirements import Requirement

from torchcompat import distributions
from torchcompat.dating.declared import claims
from torchcompat.extensions import scripts
from torchcompat.requirements.declared import Declared, declared, installed_by
from torchcompat.requirements.imports import Import, OwnModules, imports_in, imports_in_text, standard_modules
from torchcompat.source.code import Code
from torchcompat.source.project import find_root, python_files
from torchcompat.source.reading import Source, Unreadable, parts, read
from torchcompat.source.scopes import literal
from torchcompat.source.text import printable


class Need(NamedTuple):
    distribution: str  # "" if only the import's name is known
    modules: Tuple[str, ...]  # as imported; empty if it is only declared
    optional: bool  # whether the code goes on without it wherever it imports it
    place: str  # the first import that it can't do without, or else the declaration
    entry: Optional[Declared] = None
    sure: Tuple[str, ...] = ()  # each "module" or "module:name" that a file imports at its top level

    @property
    def declared(self) -> bool:
        return self.entry is not None

    @property
    def requirement(self) -> Optional[Requirement]:
        return self.entry.requirement if self.entry else None

    @property
    def pin(self) -> str:
        """The exact version that is declared, or ""."""
        specifiers = self.requirement.specifier if self.requirement else ()
        return next((one.version for one in specifiers if one.operator == "==" and "*" not in one.version), "")


def needs(start: Path) -> List[Need]:
    """For a folder, or for a script with the files around it and those that it imports. Nothing is imported."""
    return Survey(start).needs


class Survey:
    def __init__(self, start: Path) -> None:
        start = Path(os.path.realpath(start))
        self.root = find_root(start)
        self.code = Code(start, None, self.root)
        self.files = list(dict.fromkeys([*self.code.files, *python_files([start])]))
        self.unread: List[str] = []  # the files that could not be parsed, each with the cause
        self.entries = declared(start, self.root, self.unread)
        self.extensions: Dict[str, str] = {}  # the compiled modules that the project builds, and the place of each
        self.build_scripts = scripts.build_scripts(self.code, self.files)
        self.build_tools = list(scripts.tools(self.code, self.files, self.build_scripts))
        self.own_packages: Dict[str, Path] = {}  # those that Python would not find, and the folder that holds each

        self._own, self._standard = OwnModules(self.code), standard_modules()
        imported: Dict[str, Need] = {}
        names = {distributions.normalised(entry.requirement.name) for entry in self.entries if entry.requirement}
        for path in self.files:
            for found, place in self._imports(path):
                module = found.module
                if module in self._standard or module == "torchcompat":
                    continue
                if self._own.has(module, path, distributions.normalised(module) in names):
                    folder = self._own.folder_to_add(module, path)
                    self.own_packages.update({module: folder} if folder and not re.match(r"tests?/", place) else {})
                    continue
                need = imported.setdefault(module, Need("", (module,), found.is_optional, place))
                if need.optional > found.is_optional:
                    need = need._replace(optional=False, place=place)
                imported[module] = need._replace(sure=tuple(sorted({*need.sure, found.sure} - {""})))
        self.needs = [self._with_stated_pin(need, start) for need in self._joined(imported)]

    def _with_stated_pin(self, need: Need, start: Path) -> Need:
        """A framework that no list gives a version has the one that a Dockerfile or README names, if that is one."""
        name, asked = distributions.normalised(need.distribution), need.requirement
        if name not in distributions.DATED or (asked and (asked.specifier or asked.extras)):
            return need
        for group in claims(start, self.root, [name])[:1]:
            if {(claim.relation, claim.version) for claim in group} == {("==", group[0].version)}:
                pin = f"{need.distribution}=={group[0].version}"
                return need._replace(entry=Declared(pin, group[0].place, Requirement(pin)))
        return need

    def _imports(self, path: Path) -> Iterator[Tuple[Import, str]]:
        name = printable(path.relative_to(self.root).as_posix())
        try:
            source = read(path)
        except Unreadable as error:
            self.unread.append(f"{name}:{error.place}: {printable(error.cause)}")
            yield from ((found, f"{name}:{found.line}") for found in imports_in_text(self.code.bare(path)))
            return
        self.unread += [f"{name}:{fault.place}: {printable(fault.cause)}" for fault in source.faults[:1]]
        if source.faults:
            yield from ((found, name) for found in imports_in_text(self.code.bare(path)))
        for place, command in source.commands:
            self.entries += installed_by(command, f"{name}:{place}")
        self.extensions.update((module, f"{name}:{line}") for module, line in _extensions(source))
        for part in parts(source):
            if path.name != "setup.py":  # what it imports is for building
                yield from ((found, f"{name}:{part.place(found.line)}") for found in imports_in(part))

    def _joined(self, imported: Dict[str, Need]) -> List[Need]:
        joined: Dict[str, Need] = {}
        for entry in self.entries:
            requirement = entry.requirement
            if requirement and _is_for_this_machine(requirement):
                known = distributions.by_declared_name(requirement.name)
                key = distributions.normalised(known or requirement.name)
                is_python = key in distributions.NEVER_INSTALLED or (not known and requirement.name in self._standard)
                is_own = not known and os.path.exists(self.root / key.replace("-", "_") / "__init__.py")
                if not (is_python or is_own) and (known or not entry.is_for_conda):
                    joined.setdefault(key, Need(known or requirement.name, (), False, entry.place, entry))
        for module, need in imported.items():
            known = distributions.BY_MODULE.get(module, "")
            key = distributions.normalised(known or module)
            if not known and key not in joined:  # `pytorch-fid` or `pydensecrf` may be imported by its stem
                stems = {re.sub(r"^(python-|pytorch-|py-?)|-(python|pytorch|py)$", "", name): name for name in joined}
                key = stems.get(key, key)
            before = joined.get(key, need._replace(distribution=known, modules=()))
            first = before if before.modules and before.optional <= need.optional else need
            modules, sure = (*before.modules, module), tuple(sorted({*before.sure, *need.sure}))
            joined[key] = before._replace(modules=modules, optional=first.optional, place=first.place, sure=sure)
        return [need for _, need in sorted(joined.items())]


def _is_for_this_machine(requirement: Requirement) -> bool:
    try:
        return not requirement.marker or requirement.marker.evaluate({"extra": ""})
    except (KeyError, ValueError):  # a marker that compares what cannot be compared
        return True


def _extensions(source: Source) -> Iterator[Tuple[str, int]]:
    for call in source.scopes.nodes(ast.Call):
        function = getattr(call.func, "attr", getattr(call.func, "id", ""))
        if re.fullmatch(r"(CUDA|Cpp)?Extension|(create_)?extension", function):
            names = [*call.args[:1], *(keyword.value for keyword in call.keywords if keyword.arg == "name")]
            name = literal(names[0]) if names else None
            yield name if isinstance(name, str) else "", call.lineno
