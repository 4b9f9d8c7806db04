"""Edits that leave plain, modern code. Each returns False, having changed nothing, where it does not fit."""

import ast
from typing import List

from torchcompat.catalog.record import Kind
from torchcompat.catalog.rules import AddArgument, Missing, Rename, Replaced
from torchcompat.findings.finding import Finding
from torchcompat.fixing.imports import Imports
from torchcompat.source.editing import Editor
from torchcompat.source.names import public_name
from torchcompat.source.parsing import ASYNC_KEYWORD
from torchcompat.source.site import Site


class PlainEdits:
    def __init__(self, editor: Editor, imports: Imports, findings: List[Finding]) -> None:
        self._editor = editor
        self._imports = imports
        self._renamed = {found.site.node: found.edit.text for found in findings if isinstance(found.edit, Rename)}
        self._swapped: List[ast.AST] = []

    def apply(self, finding: Finding) -> bool:
        edit, site = finding.edit, finding.site
        if finding.is_async:
            return self._rename_async(finding)
        if _star_import(site) and isinstance(finding.rule, (Missing, Replaced)):
            return self._name_the_import(finding)
        if edit is None:
            return False
        if isinstance(edit, Rename):
            return self._rename(finding, edit.text)
        return self._add_argument(site, edit.text) if isinstance(edit, AddArgument) else self._fill(site, edit.text)

    def _rename_async(self, finding: Finding) -> bool:
        start = self._editor.line_start(finding.line) + finding.column - 1
        self._editor.replace(start, start + len(ASYNC_KEYWORD), "non_blocking" if finding.is_torchs_async else "async_")
        return True

    def _name_the_import(self, finding: Finding) -> bool:
        """A star import does not bring a name that is gone, nor one from its new home."""
        site, edit = finding.site, finding.edit
        if not (isinstance(edit, Rename) or finding.record.kind is Kind.LOUD) or not isinstance(site.node, ast.Name):
            return False
        module, _, name = (edit.text if isinstance(edit, Rename) else site.name).rpartition(".")
        renaming = "" if name == site.node.id else f" as {site.node.id}"
        self._imports.add_after_star(_star_import(site)[0], f"from {module} import {name}{renaming}")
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
        old_module = site.name.rpartition(".")[0]
        if not site.name or f"{module}.".startswith(f"{old_module}."):
            if site.name and module != old_module:
                self._imports.add(f"import {module}", finding.line)
            editor.replace(end - len(node.attr), end, new[len(old_module) + 1 :] if site.name else new)
        elif module == "builtins":
            if not self._is_builtin(site, name):
                return False
            editor.replace(start, end, name)
        elif not self._swap_module(site, node, module):
            is_imported = any(
                site.names.imported(alias) == new and not alias.asname for alias in site.scopes.nodes(ast.alias)
            )
            if not (is_imported or self._imports.is_free(name)):
                return False
            self._imports.add(f"from {module} import {name}", finding.line)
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
        for name in scopes.nodes(ast.Name):
            use = scopes.parents[name]
            if scopes.binding(name) is alias and self._renamed.get(use) != f"{module}.{getattr(use, 'attr', '')}":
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

    def _fill(self, site: Site, template: str) -> bool:
        editor, node, whole = self._editor, site.node, site.parent
        is_bare_call = site.call and not (site.call.args or site.call.keywords)
        if not (isinstance(node, ast.Attribute) and whole and (is_bare_call or isinstance(whole, ast.Subscript))):
            return False
        start, end = editor.span(whole)
        receiver_end = editor.sign_after(node.value)[0]
        before, after = template.split("{}")
        is_hidden = before and not self._is_builtin(site, before.rstrip("("))
        if start != editor.span(node)[0] or "#" in editor.text[receiver_end:end] or is_hidden:
            return False
        editor.surround(start, end, before, "", len(list(site.scopes.ancestors(whole))) * 2 + 1)
        editor.replace(receiver_end, end, after)
        return True

    def _is_builtin(self, site: Site, name: str) -> bool:
        """Whether no variable or parameter of the file hides a builtin."""
        is_assigned = any(node.id == name and isinstance(node.ctx, ast.Store) for node in site.scopes.nodes(ast.Name))
        is_defined = any(getattr(node, "name", None) == name for node in site.scopes.tree.body)
        is_imported = any((alias.asname or alias.name) == name for alias in site.scopes.nodes(ast.alias))
        return not (
            is_assigned or is_defined or is_imported or any(arg.arg == name for arg in site.scopes.nodes(ast.arg))
        )


def _star_import(site: Site) -> List[ast.alias]:
    """The ``from module import *`` that brought the name at `site`, if any."""
    if not isinstance(site.node, ast.Name) or site.scopes.binding(site.node):
        return []
    return [alias for alias in site.names.starred if site.names.imported(alias) == f"{site.name.rpartition('.')[0]}.*"]
