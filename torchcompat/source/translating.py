"""Python 2's syntax in Python 3's, with every statement on its old line.

fissix parses. Its own fixers are not used: they also rename, delete `__future__` imports and add lines.
"""

import functools
import io
import os
import re
from typing import Any, Callable, Dict, List, Tuple

import fissix
from fissix import pytree
from fissix.pgen2 import driver, parse, pgen, token, tokenize

_PRINT_FUNCTION = r"(?m)^from\s+__future__\s+import\s*(?:\([^)]*|(?:\\\s|.)*)\bprint_function\b"


def translate(text: str) -> str:
    """Raises SyntaxError for what Python 2 could not parse either."""
    has_crlf = "\r\n" in text and not re.search(r"\r(?!\n)|(?<!\r)\n", text)
    plain = re.sub(r"\r\n?", "\n", text)
    grammar = _grammar(has_print=not re.search(_PRINT_FUNCTION, plain))
    try:
        even = _with_one_kind_of_indent(plain + "\n")
        tree = driver.Driver(grammar, convert=pytree.convert).parse_string(even)
    except parse.ParseError as error:
        raise SyntaxError("invalid syntax", ("", error.context[1][0], 0, "")) from None
    except tokenize.TokenError as error:
        raise SyntaxError(error.args[0], ("", error.args[1][0], 0, "")) from None
    has_unicode_literals = "unicode_literals" in (leaf.value for leaf in tree.leaves())
    for node in list(tree.post_order()):
        if node.type == token.STRING:
            node.value = _string(node.value, has_unicode_literals)
        elif node.type == token.NUMBER:
            node.value = re.sub(r"^0(?=[0-7]*[1-7][0-7]*$)", "0o", node.value.rstrip("lL"))
        elif node.type == token.NOTEQUAL:
            node.value = "!="
        elif node.type == token.NAME:
            if node.value == "print" and "print" in grammar.keywords and _kind(node.parent) != "print_stmt":
                node.value = "print()"
        elif _kind(node) in _TRANSLATORS:
            _TRANSLATORS[_kind(node)](node)
    result = str(tree)[:-1]
    return text if result == plain else result.replace("\n", "\r\n") if has_crlf else result


@functools.lru_cache(maxsize=None)
def _grammar(has_print: bool = True) -> Any:
    if has_print:  # `fissix.pygram` would write it to the home folder, which may be read-only
        return pgen.generate_grammar(os.path.join(os.path.dirname(fissix.__file__), "Grammar.txt"))
    grammar = _grammar(has_print=True).copy()
    del grammar.keywords["print"]
    return grammar


def _kind(node: Any) -> str:
    return str(_grammar(has_print=True).number2symbol.get(node.type, ""))


def _with_one_kind_of_indent(text: str) -> str:
    """Python 2 took a tab for up to eight spaces. Strings and the lines that continue a statement stay."""
    lines, indents, is_first = io.StringIO(text).readlines(), {}, True
    for kind, _, (row, column), _, _ in tokenize.generate_tokens(iter(lines).__next__) if "\t" in text else ():
        if kind not in (token.INDENT, token.DEDENT, token.ENDMARKER, tokenize.NL, tokenize.COMMENT):
            if is_first:
                indents[row - 1] = lines[row - 1][:column]
            is_first = kind == token.NEWLINE
    if {" ", "\t"} <= set("".join(indents.values())):
        for row, indent in indents.items():
            lines[row] = indent.expandtabs() + lines[row][len(indent) :]
    return "".join(lines)


def _string(literal: str, has_unicode_literals: bool) -> str:
    body = literal.lstrip("bBrRuU")
    prefix = literal[: -len(body)].lower()
    if "b" in prefix:
        return literal if body.isascii() else prefix.replace("b", "") + body
    if prefix == "ur":  # raw, but for its escapes of characters
        return "r" + re.sub(r"\\(?:u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|\\)", _character, body)
    if prefix or has_unicode_literals:
        return literal
    return re.sub(r"\\(.)", lambda escape: "\\" * (escape.group(1) in "uUN") + escape.group(), body)


def _character(escape: Any) -> str:
    digits = escape.group(1) or escape.group(2)
    return chr(int(digits, 16)) if digits else str(escape.group())


def _leaves(node: Any) -> List[Any]:
    return list(node.leaves())


def _surround(node: Any, before: str, after: str) -> None:
    leaves = _leaves(node)
    leaves[0].value = before + leaves[0].value
    leaves[-1].value += after


def _close_up(node: Any) -> None:
    """Take away the spaces before a node, but no line break."""
    node.prefix = node.prefix if "\n" in node.prefix else ""


def _print(node: Any) -> None:
    keyword, *parts = node.children
    options = []
    if parts[0].type == token.RIGHTSHIFT:
        _close_up(parts[1])
        options.append(f"file={parts[1]}")
        keyword.value += "(" + "".join(part.prefix for part in parts[:3:2] if "\n" in part.prefix)
        for part in parts[:3]:
            part.remove()
        parts = parts[3:]
    elif len(parts) == 1 and _is_one_argument(parts[0]):
        return
    else:
        keyword.value += "("
    if parts and parts[-1].type == token.COMMA:
        parts.pop().remove()
        texts = [leaf.value for leaf in _leaves(parts[-1])[:1] if leaf.type == token.STRING]
        ends_line = texts and re.search(r"\\[nrt]['\"]+$", texts[0])  # after which Python 2 put no space
        options.append('end=""' if ends_line else 'end=" "')
    if parts:
        _close_up(parts[0])
    _surround(node, "", ", ".join([""] * bool(parts) + options) + ")")


def _is_one_argument(node: Any) -> bool:
    """Whether `node` is in parentheses, and no tuple."""
    if _kind(node) != "atom" or node.children[0].type != token.LPAR or len(node.children) != 3:
        return False
    return all(part.type != token.COMMA for part in node.children[1].children)


def _exec(node: Any) -> None:
    keyword, code, *rest = node.children
    if not rest and _kind(code) == "atom" and code.children[0].type == token.LPAR:
        return
    keyword.value += "("
    _close_up(code)
    if rest:
        rest[0].value = ","
        _close_up(rest[0])
    _surround(node, "", ")")


def _try(node: Any) -> None:
    for clause, body in zip(node.children, node.children[2:]):
        if _kind(clause) == "except_clause" and len(clause.children) == 4:
            _, _, comma, target = clause.children
            comma.value, comma.prefix, target.prefix = "as", comma.prefix or " ", target.prefix or " "
            if _kind(target) == "atom":  # it unpacked the error's arguments
                _begin_with("{} = {}.args".format(*_name_tuple(target)), body)


def _raise(node: Any) -> None:
    if len(node.children) < 4 or node.children[2].type != token.COMMA:
        return
    _, _, comma, value, *rest = node.children
    is_tuple = _kind(value) == "atom" and value.children[0].type == token.LPAR and not _is_one_argument(value)
    comma.value = "(*" if is_tuple else "("
    _close_up(value)
    if rest:
        rest[0].value = ").with_traceback("
        _close_up(rest[1])
    _surround(node, "", ")")


def _atom(node: Any) -> None:
    first, *_, last = node.children
    if first.type == token.BACKQUOTE:
        first.value, last.value = ("repr((", "))") if _kind(node.children[1]) == "testlist1" else ("repr(", ")")
        first.prefix = first.prefix or " " * (getattr(node.prev_sibling, "type", None) == token.NAME)


def _name_tuple(node: Any) -> Tuple[str, str]:
    """Put a name in place of a tuple of names. Returns the tuple and the name."""
    first, *others = _leaves(node)
    parts = "".join(leaf.value + " " * (leaf.type == token.COMMA) for leaf in (first, *others))
    for leaf in others:
        leaf.value = ""
        _close_up(leaf)
    first.value = "_".join(["", *re.findall(r"\w+", parts)])
    return parts, first.value


def _named_tuples(parameters: Any, kind: str) -> List[Tuple[str, str]]:
    return [_name_tuple(each) for each in (parameters, *parameters.children) if _kind(each) == kind]


def _lambda(node: Any) -> None:
    unpacked = _named_tuples(node.children[1], "vfpdef")
    if unpacked:
        node.children[1].prefix = node.children[1].prefix or " "
        _surround(node.children[-1], "[", "".join(f" for {parts} in [{name}]" for parts, name in unpacked) + "][0]")


def _function(node: Any) -> None:
    unpacked = _named_tuples(node.children[2].children[1], "tfpdef")
    if unpacked:
        _begin_with("; ".join(f"{parts} = {name}" for parts, name in unpacked), node.children[-1])


def _begin_with(statements: str, body: Any) -> None:
    first = body.children[2] if _kind(body) == "suite" else body
    if _kind(first) != "simple_stmt":  # it needs a line of its own, so the next empty line makes way
        indent = (body.children[1].value + first.prefix).rpartition("\n")[2]
        _surround(first, f"{statements}\n{indent}", "")
        _drop_empty_line_after(first)
    elif first.children[0].type == token.STRING:
        _surround(first.children[0], "", f"; {statements}")
    else:
        _surround(first, f"{statements}; ", "")


def _drop_empty_line_after(node: Any) -> None:
    root = node
    while root.parent:
        root = root.parent
    later = (leaf for leaf in root.leaves() if leaf.lineno > node.get_lineno() and re.match(r" *\n", leaf.prefix))
    for leaf in later:
        leaf.prefix = leaf.prefix.partition("\n")[2]
        break


_TRANSLATORS: Dict[str, Callable[[Any], None]] = {
    "atom": _atom,
    "exec_stmt": _exec,
    "funcdef": _function,
    "lambdef": _lambda,
    "old_lambdef": _lambda,
    "print_stmt": _print,
    "raise_stmt": _raise,
    "try_stmt": _try,
    "testlist_safe": lambda node: _surround(node, "(", ")"),  # [x for x in 1, 2]
}
