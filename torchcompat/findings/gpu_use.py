"""Where code takes a GPU for granted, and so needs `--cpu` or `--as-gpu` on a machine without one."""

import ast
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, Iterator, List, Optional, Pattern, Tuple

from torchcompat.source.code import Code
from torchcompat.source.reading import Source, Unreadable, read
from torchcompat.source.scopes import FUNCTIONS, Scopes, literal

# Few files have these, and only those are parsed.
_SIGNS = {
    "as-gpu": r"(?:assert|not)[ (]+(?:\w+\.)?cuda\.is_available",
    "cpu": r"""\.cuda\(|["']cuda(?::\d+)?["']|cuda\.(?:set_device|current_device|synchronize|\w+Tensor)\(""",
}
_ASKS = r"(?:.*\.)?cuda\.is_available\(\)"
_DEVICE_WORDS = r"(?i)cuda|[cg]pu|device|distrib|parallel|rank|fp16|half|amp\b"
_EXITS = ("exit", "quit", "sys.exit", "parser.error")


def first_need(code: Code, flag: str) -> Optional[Tuple[Path, object]]:
    """The first file and line that need this flag, and that no choice of device leads around."""
    asks = any("is_available" in code.text(path) for path in code.in_use)  # then any test may hold the answer
    choice = re.compile("" if asks else _DEVICE_WORDS)
    for path in code.in_use:
        if re.search(_SIGNS[flag], code.text(path)):
            with suppress(Unreadable):
                source = read(path)
                places: Iterator[Any] = _demands(source.scopes) if flag == "as-gpu" else _uses(source.scopes)
                for node in sorted(places, key=lambda node: node.lineno):
                    is_optional = _is_optional(node, source.scopes, choice, is_main=path == code.start)
                    if not is_optional and _is_called(node, source.scopes, code):
                        return path, source.place(node.lineno)
    return None


def stops_for_a_gpu(source: Source, line: int) -> bool:
    """Whether this line ends the run on purpose, after a test for a GPU."""
    scopes = source.scopes
    stops: List[Any] = [*scopes.nodes(ast.Assert), *scopes.nodes(ast.Raise), *filter(_is_stop, scopes.nodes(ast.Call))]
    for stop in stops:
        if stop.lineno == line:
            if isinstance(stop, ast.Assert):
                return _is_about_a_gpu(stop.test)
            branch = scopes.enclosing(stop, (ast.If, ast.BoolOp))
            if isinstance(branch, ast.If):
                is_else = any(node in branch.orelse for node in (stop, *scopes.ancestors(stop)))
                return any(map(_is_about_a_gpu, [branch.test] if is_else else _negated(branch.test)))
            return isinstance(branch, ast.BoolOp) and _is_about_a_gpu(branch.values[0])
    return False


def _is_about_a_gpu(test: ast.expr) -> bool:
    """`is_cuda` stays false under every flag."""
    if isinstance(test, ast.BoolOp):
        return any(map(_is_about_a_gpu, test.values))
    return bool(re.fullmatch(rf"(?i){_ASKS}|(?:.*\.)?(?!is_cuda)\w*(?:cuda|gpu)\w*", _spelling(test)))


def _negated(test: ast.expr) -> List[ast.expr]:
    nots = (node for node in ast.walk(test) if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not))
    return [node.operand for node in nots]


def _demands(scopes: Scopes) -> Iterator[ast.stmt]:
    yield from (node for node in scopes.nodes(ast.Assert) if re.fullmatch(_ASKS, _spelling(node.test)))
    for branch in scopes.nodes(ast.If):
        if isinstance(branch.test, ast.UnaryOp) and re.fullmatch(_ASKS, _spelling(branch.test.operand)):
            yield from [branch] if any(_is_stop(getattr(each, "value", each)) for each in branch.body) else []


def _uses(scopes: Scopes) -> Iterator[ast.expr]:
    for call in scopes.nodes(ast.Call):
        name = _spelling(call.func)
        devices = [keyword.value for keyword in call.keywords if keyword.arg == "device"]
        devices += call.args[:1] if name.endswith((".to", "torch.device")) else []
        if re.search(r"\.cuda(\.(set_device|current_device|synchronize|\w+Tensor))?$", name) or any(
            str(literal(device)).startswith("cuda") for device in devices
        ):
            yield call


def _is_optional(node: ast.AST, scopes: Scopes, choice: Pattern[str], is_main: bool) -> bool:
    """Whether a test that matches `choice` can skip this: around it, in its function, or in a caller of `to_gpu`."""
    tests: List[ast.expr] = []
    for outer in scopes.ancestors(node):
        if isinstance(outer, FUNCTIONS):
            if re.search("(?i)cuda|gpu", outer.name):
                return True
            branches = (each for each in outer.body if isinstance(each, ast.If))
            tests += [each.test for each in branches if any(isinstance(part, ast.Return) for part in ast.walk(each))]
        elif isinstance(outer, ast.If) and _spelling(getattr(outer.test, "left", outer)) == "__name__":
            if not is_main:
                return True
        elif isinstance(outer, (ast.If, ast.IfExp, ast.BoolOp)):
            tests.append(outer.values[0] if isinstance(outer, ast.BoolOp) else outer.test)
    return any(choice.search(ast.dump(test)) for test in tests)


def _is_called(node: ast.AST, scopes: Scopes, code: Code) -> bool:
    """Whether the code names the outermost function or class around this node, other than to define it."""
    names = [outer.name for outer in scopes.ancestors(node) if isinstance(outer, (*FUNCTIONS, ast.ClassDef))]
    use = rf"(?<!def )(?<!class )\b{names[-1]}\b" if names else ""
    return any(re.search(use, code.text(path)) for path in code.in_use)


def _is_stop(node: ast.AST) -> bool:
    return isinstance(node, ast.Raise) or (isinstance(node, ast.Call) and _spelling(node.func) in _EXITS)


def _spelling(node: ast.AST) -> str:
    """Such as "torch.cuda.is_available()", without arguments. What is no name or call is left out."""
    if isinstance(node, ast.Attribute):
        return f"{_spelling(node.value)}.{node.attr}"
    if isinstance(node, ast.Call):
        return f"{_spelling(node.func)}()"
    return node.id if isinstance(node, ast.Name) else ""
