"""Edits that send a place through the file's `old`."""

import ast
import re

from torchcompat.catalog.rules import Syntax, Translated
from torchcompat.findings.finding import Finding, has_effect
from torchcompat.source.editing import Editor
from torchcompat.source.forms import FUNCTION_NAMES, OPERATIONS, sign_of
from torchcompat.source.site import Site


def mark(editor: Editor, finding: Finding, old: str) -> None:
    site, node = finding.site, finding.site.node
    if isinstance(finding.rule, Syntax):
        _mark_form(editor, site, finding.rule.target, old)
    elif isinstance(finding.rule, Translated):
        _mark_python2(editor, site, finding.rule, old)
    elif isinstance(node, OPERATIONS):
        _mark_operator(editor, site, f"{old}.{FUNCTION_NAMES[sign_of(node)]}(")
    elif isinstance(node, ast.Attribute) and not finding.is_computed:
        if not site.names.inside_old(node.value):
            _enclose(editor, site, node.value, f"{old}(", ")")
    else:
        _enclose(editor, site, node, f"{old}(", ")")


def _depth(site: Site, node: ast.AST) -> int:
    """Even for what goes around a node, and the odd number after it for what rewrites the node."""
    return 2 * len(list(site.scopes.ancestors(node)))


def _enclose(editor: Editor, site: Site, node: ast.AST, before: str, after: str, is_inner: bool = False) -> None:
    if isinstance(node, (ast.Tuple, ast.Yield, ast.YieldFrom)):
        before, after = f"{before}(", f"){after}"
    editor.surround(*editor.span(node), before, after, _depth(site, node) + is_inner)


def _mark_form(editor: Editor, site: Site, form: str, old: str) -> None:
    field = site.scopes.enclosing(site.node, ast.FormattedValue)
    string = site.scopes.parents[field] if field else None
    quote = "'" if string and editor.spelling(string).endswith('"') else '"'
    details = ""
    if form == "unpack" and isinstance(site.parent, ast.Assign):
        parts = getattr(site.parent.targets[0], "elts", [])
        details = ", None" if any(isinstance(part, ast.Starred) for part in parts) else f", {len(parts)}"
    _enclose(editor, site, site.node, f"{old}.syntax({quote}{form}{quote}, ", f"{details})", form == "element")


def _mark_python2(editor: Editor, site: Site, rule: Translated, old: str) -> None:
    node, helper = site.node, f"{old}.{rule.helper}"
    start, end = editor.span(node)
    if isinstance(node, ast.ClassDef):
        indent = editor.text[editor.line_start(node.lineno) : start]
        editor.replace(start, start, f"@{helper}{editor.newline}{indent}")
    elif isinstance(node, ast.Attribute) and rule.on_receiver:
        editor.surround(*editor.span(node.value), f"{helper}(", ")", _depth(site, node) + 1)
    elif isinstance(node, ast.AugAssign) and has_effect(node.target):
        _enclose(editor, site, getattr(node.target, "value", node.target), f"{old}.dividing_in(", ")")
    elif isinstance(node, OPERATIONS):
        _mark_operator(editor, site, f"{old}.{'idiv' if isinstance(node, ast.AugAssign) else 'div'}(")
    elif rule.is_builtin:
        editor.replace(start, end, helper)
    else:
        _enclose(editor, site, node, f"{helper}(", ")")


def _mark_operator(editor: Editor, site: Site, call: str) -> None:
    node = site.node
    sign = sign_of(node)
    start, end = editor.span(node)
    depth = _depth(site, node) + 1
    if isinstance(node, ast.UnaryOp):
        editor.surround(start, end, call, ")", depth)
        editor.replace(start, start + 1, "")
        return
    left_end, at = editor.sign_after(site.operand_nodes[0])
    after_sign = at + len(sign)
    if isinstance(node, ast.AugAssign):
        value = editor.skip_blank(after_sign)
        opening, closing = ("(", "))") if isinstance(node.value, (ast.Tuple, ast.Yield)) else ("", ")")
        editor.replace(at, after_sign, "=")
        editor.surround(value, end, f"{call}{editor.spelling(node.target)}, {opening}", closing, depth)
        return
    editor.surround(start, end, call, ")", depth)
    gap = re.compile(r"[ \t]*").match(editor.text, after_sign)
    assert gap is not None
    if not editor.text[left_end:at].strip(" \t"):
        is_line_end = editor.text[gap.end()] in "\r\n#\\"
        editor.replace(left_end, after_sign if is_line_end else gap.end(), "," if is_line_end else ", ")
    else:  # the sign starts a line of its own
        editor.replace(left_end, left_end, ",")
        editor.replace(at, gap.end(), "")
