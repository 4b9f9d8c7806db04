"""Edits that leave modern code, with no `old`. Each returns False, having changed nothing, where it does not fit."""

import ast
import builtins
from typing import List

from torchcompat.catalog.record import Kind
from torchcompat.catalog.rules import AddArgument, Missing, Rename, Replaced, Syntax
from torchcompat.findings.finding import Finding
from torchcompat.fixing.imports import ImportEdits
from torchcompat.fixing.namespace import Namespace
from torchcompat.fixing.neighbours import Neighbours
from torchcompat.source.editing import Editor
from torchcompat.source.names import public_name
from torchcompat.source.parsing import ASYNC_KEYWORD
from torchcompat.source.scopes import bound_name
from torchcompat.source.site import Site


class ModernEdits:
    def __init__(
        self,
        editor: Editor,
        imports: ImportEdits,
        namespace: Namespace,
        neighbours: Neighbours,
        findings: List[Finding],
    ) -> None:
        self._editor = editor
        self._imports = imports
        self._namespace = namespace
        self._neighbours = neighbours
        self._renamed = {found.site.node: found.edit.text for found in findings if isinstance(found.edit, Rename)}
        self._swapped: List[ast.AST] = []

    def apply(self, finding: Finding) -> bool:
        edit, site = finding.edit, finding.site
        if finding.is_async:
            return self._rename_async(finding)
        if star_import(site) and isinstance(finding.rule, (Missing, Replaced)):
            return self._name_the_import(finding)
        if edit is None or not self._is_library_name(finding):
            return False
        if isinstance(edit, Rename):
            return self._rename(finding, edit.text)
        return self._add_argument(site, edit.text) if isinstance(edit, AddArgument) else self._fill(finding, edit.text)

    def _is_library_name(self, finding: Finding) -> bool:
        """Not a namesake of the project's own, nor something that the project has put in its place."""
        site = finding.site
        if isinstance(site.node, ast.alias) or isinstance(finding.rule, Syntax):
            return True
        if not site.name:
            return site.spelling not in self._neighbours.members
        is_patched = ".".join(self._editor.spelling(site.node).split(".")[-2:]) in self._neighbours.patched
        return not is_patched and self._namespace.import_of(site.node) is not None

    def _rename_async(self, finding: Finding) -> bool:
        start = self._editor.line_start(finding.line) + finding.column - 1
        self._editor.replace(start, start + len(ASYNC_KEYWORD), "non_blocking" if finding.is_torch_async else "async_")
        return True

    def _name_the_import(self, finding: Finding) -> bool:
        """A star import does not bring a name that is gone, nor one from its new home."""
        site, edit = finding.site, finding.edit
        if not (isinstance(edit, Rename) or finding.record.kind is Kind.LOUD) or not isinstance(site.node, ast.Name):
            return False
        module, _, name = (edit.text if isinstance(edit, Rename) else site.name).rpartition(".")
        renaming = "" if name == site.node.id else f" as {site.node.id}"
        self._imports.add_after(star_import(site)[0], f"from {module} import {name}{renaming}")
        if not edit:
            self._imports.keep(finding.record.id, 1)
        return True

    def _rename(self, finding: Finding, new: str) -> bool:
        editor, site, node = self._editor, finding.site, finding.site.node
        module, _, name = new.rpartition(".")
        if isinstance(node, ast.alias):
            # `import a.b` binds `a`, and `import a.b.c` is about more than the name that moved.
            is_exact = site.name == public_name(site.names.imported(node))
            if not is_exact or (isinstance(site.parent, ast.Import) and not node.asname):
                return False
            self._imports.move(node, new)
            return True
        if not isinstance(node, ast.Attribute):
            return False
        start, end = editor.span(node)
        spelled_module, imported = site.names.of(node.value), self._namespace.import_of(node)
        if not (site.name and imported):
            editor.replace(end - len(node.attr), end, new)
        elif module == "builtins":
            if not self._namespace.is_builtin(name):
                return False
            editor.replace(start, end, name)
        elif f"{module}.".startswith(f"{spelled_module}."):
            if module != spelled_module:
                package = module.partition(".")[0]
                if not self._namespace.can_import(package, package):
                    return False
                self._imports.add_after(imported, f"import {module}")
            editor.replace(end - len(node.attr), end, new[len(spelled_module) + 1 :])
        elif not self._swap_module(site, node, module):
            if not (module and self._namespace.can_import(new, name)):
                return False
            self._imports.add_after(imported, f"from {module} import {name}")
            editor.replace(start, end, name)
        return True

    def _swap_module(self, site: Site, node: ast.Attribute, module: str) -> bool:
        """Where all that the file takes from a module moves to one other, only its import needs to change."""
        scopes = site.scopes
        alias = scopes.binding(node.value) if isinstance(node.value, ast.Name) else None
        if alias in self._swapped:
            return True
        if not isinstance(alias, ast.alias) or not (alias.asname or isinstance(scopes.parents[alias], ast.ImportFrom)):
            return False
        # Other files may reach the rest of the module through this name.
        if bound_name(alias) in self._namespace.in_importers:
            return False
        for name in scopes.nodes(ast.Name):
            use = scopes.parents[name]
            if name.id == bound_name(alias) and self._renamed.get(use) != f"{module}.{getattr(use, 'attr', '')}":
                return False
        self._imports.move(alias, module)
        self._swapped.append(alias)
        return True

    def _add_argument(self, site: Site, argument: str) -> bool:
        editor, call = self._editor, site.call
        assert call is not None
        values = [*call.args, *(word.value for word in call.keywords)]
        closing = editor.span(call)[1] - 1
        if not values:
            editor.replace(closing, closing, argument)
            return True
        end = max(editor.span(value)[1] for value in values)
        if end > closing:
            return False  # a generator that shares the call's parentheses
        while editor.skip_blank(end) < closing and editor.text[editor.skip_blank(end)] == ")":
            end = editor.skip_blank(end) + 1
        editor.replace(end, end, f", {argument}")
        return True

    def _fill(self, finding: Finding, template: str) -> bool:
        editor, site = self._editor, finding.site
        node, whole = site.node, site.parent
        is_bare_call = site.call and not (site.call.args or site.call.keywords)
        is_item = isinstance(whole, ast.Subscript) and isinstance(finding.rule, Syntax)
        if not (
            isinstance(node, ast.Attribute)
            and whole
            and (is_item or (is_bare_call and not isinstance(finding.rule, Syntax)))
        ):
            return False
        start, end = editor.span(whole)
        receiver_end = editor.sign_after(node.value)[0]
        before, after = template.split("{}")
        function = before.rstrip("(")
        is_hidden = before and not (hasattr(builtins, function) and self._namespace.is_builtin(function))
        if start != editor.span(node)[0] or "#" in editor.text[receiver_end:end] or is_hidden:
            return False
        editor.surround(start, end, before, "", len(list(site.scopes.ancestors(whole))) * 2 + 1)
        editor.replace(receiver_end, end, after)
        return True


def star_import(site: Site) -> List[ast.alias]:
    """The ``from module import *`` that brought the name at `site`, if any."""
    if not isinstance(site.node, ast.Name) or site.scopes.binding(site.node):
        return []
    return [alias for alias in site.names.starred if site.names.imported(alias) == f"{site.name.rpartition('.')[0]}.*"]
