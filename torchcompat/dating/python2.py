"""Whether a project is for Python 2 alone. One that also ran on Python 3 must keep today's meaning."""

import ast
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Dict, Iterator, List, NamedTuple, Optional, Sequence

from torchcompat.dating.declared import Claim
from torchcompat.distributions import PYTHON_2_MODULES
from torchcompat.source import git, manifests
from torchcompat.source.code import Code
from torchcompat.source.python2 import COMMON_NAMES, GONE_METHODS, is_converted, line_of_python3
from torchcompat.source.text import folders_up, place_of, read_lines

if TYPE_CHECKING:
    from torchcompat.source.reading import Source

_MODULES = [name for name in PYTHON_2_MODULES if name not in COMMON_NAMES]
_IMPORTS = ("import", "from")
_NAMES = ("basestring", "izip", "raw_input", "unichr", "unicode", "xrange")  # that nobody takes for a variable
# What is worth parsing a file for, in its text without strings and comments. Each begins with a literal, for speed.
_OLD_SYNTAX = (
    r"print(?![ \t]*\(|\w)",
    r"except [^:\n]*, *\w+ *:",
    r"raise [\w.]+ *,",
    r"lambda *\(",
    "exec ",
    "<>",
    "`",
)
_OLD_WORDS = (
    *_NAMES,
    *(f".{name}(" for name in GONE_METHODS),
    *(f"{verb} {name}" for verb in _IMPORTS for name in _MODULES),
)
# A line of code that a port rewrites. git searches for it too, so it keeps to the syntax of POSIX.
_LEFT_OVER = "^[^#]*(xrange\\(|\\.iteritems\\(\\)|\\.has_key\\()|^[ \t]*print +[\"']|^import cPickle"
# In Python 2 these are lists already, and `1 / 2` is 0.
_FOR_PYTHON_3 = r"\blist\((?:map\(|filter\(|[\w.]+\.(?:keys|values|items)\(\)\))"
_FRACTION = r"(?:^|[-+=(\[,])[ \t]*1[ \t]*/[ \t]*(?:[2-9]|\d\d+)(?![\w.])"
_NAMES_TWO = r"python[\s:=_*`(-]{0,4}(?:version\W{1,3})?v?2(?:\.[5-7x](?:\.\d+)?)?(?!\.?\w)"
_NAMES_THREE = r"\bpy(?:thon)?(?:[^a-z]|\b(?:or|and|to|version|v|x)\b|v(?=\d)){0,30}(?<![\d.])3(?!\d|d\b)|pip3"
_AND_LATER = r"\+|\W*(?:or|and) (?:higher|later|above|newer|greater)"
# A clause about one tool of the project, or about someone else's code.
_ELSEWHERE = (
    r"evaluat|metric|pre-?process|conver[st]|\btool|caffe|theano|\boriginal|\btheir|\bbranch|\bif you\b"
    r"|python2\S* +(?!\S*(?:main|train))\S+\.py"
)
_DENIES = r"\bnot\b|n't\b|no longer|incompatible|unsupported|\bdrop|deprecat"


class Verdict(NamedTuple):
    is_python2: bool = False
    remark: str = ""  # for the start-up line


def weigh(start: Path, root: Path, declared: Sequence[Claim], is_late: bool) -> Verdict:
    """`declared` are the versions in the project's manifests, the nearest first.

    `is_late` says that its likely torch has no build for Python 2.
    """
    code = Code(start, None, root)
    own = code.in_use if start.is_file() else []
    proof = _proof(code, own)
    if proof:  # the script cannot run on Python 3, whatever lies beside it
        return _unless_ported(proof, code, own)
    said = next(filter(None, _statements(start, root, declared)), "")
    if said == "3":
        return Verdict()
    claim, mains = said or _shebang(code), [path for path in _mains(code) if path not in own]
    port = claim and _sign_of_a_port(code, [*code.in_use, *mains], is_late)
    if port:
        return _overruled(claim, port)
    sign = claim or _proof(code, mains) or _old_tabs(code, code.in_use)
    return _unless_ported(sign, code, code.files) if sign else Verdict()


def _overruled(sign: str, reason: str) -> Verdict:
    return Verdict(False, f"; {sign}, but {reason}, so Python 2's meaning needs --with python2")


def _unless_ported(sign: str, code: Code, files: Sequence[Path]) -> Verdict:
    for path in files:
        source = _read(path)
        is_old = source and (source.is_translated or is_converted(source.data))
        line = source and not is_old and line_of_python3(source.scopes.tree)
        if line:
            return _overruled(sign, f"{place_of(path, line, code.root)} needs Python 3")
    return Verdict(True, f"; for Python 2 ({sign})")


def _sign_of_a_port(code: Code, files: Sequence[Path], is_late: bool) -> str:
    """Why a claim of Python 2 is stale. It stands while these files hold anything that only Python 2 can run."""
    lines = (line for path in files for line in code.text(path).split("\n"))
    if any(map(re.compile(_LEFT_OVER).search, lines)) or _proof(code, files):
        return ""
    if is_late:
        return "that torch has no build for it"
    for path in files:
        text = code.bare(path)
        has_true_division = re.search(r"__future__.*\bdivision\b", text)
        idiom = re.search(_FOR_PYTHON_3 if has_true_division else f"(?m){_FOR_PYTHON_3}|{_FRACTION}", text)
        if idiom:
            line = text.count("\n", 0, idiom.start()) + 1
            return f"{place_of(path, line, code.root)} is written for Python 3"
    was_old = git.ever_changed(code.root, _LEFT_OVER, files)
    return "its history shows a port to Python 3" if was_old else ""


def _statements(start: Path, root: Path, declared: Sequence[Claim]) -> Iterator[str]:
    """For each folder, the place that names Python 2 alone, or "3" if it names Python 3, or ""."""
    if start.suffix == ".ipynb" and start.is_file():  # it records the Python that last ran it
        kernel = re.search(r'"pygments_lexer": *"ipython([23])"', start.read_bytes().decode("latin-1"))
        yield {"2": "the notebook's kernel", "3": "3"}[kernel.group(1)] if kernel else ""
    for folder in folders_up(start, root):
        pins = [claim for claim in declared if claim.library == "Python" and claim.home == folder]
        pins = [claim for claim in pins if claim.relation == "=="] or pins
        found = [claim.says if claim.relation != ">=" and claim.version[0] == "2" else "3" for claim in pins]
        for path in manifests.manifests_in(folder).readmes:
            for number, line in enumerate(read_lines(path), 1):
                found += (
                    _in_prose(line.lower(), f"{place_of(path, number, root)} says so") if "py" in line.lower() else []
                )
        yield "3" if "3" in found else next(iter(found), "")


def _in_prose(line: str, place: str) -> Iterator[str]:
    for clause in re.split(r"[.;!?]\s|\bbut\b|[()]\s*(?=[a-z]{2})", line):
        two, is_denied = re.search(_NAMES_TWO, clause), re.search(_DENIES, clause)
        if re.search(_NAMES_THREE, clause) and not is_denied:
            yield "3"
        elif two and not re.search(_ELSEWHERE, clause):
            is_open = re.match(_AND_LATER, clause[two.end() :]) or (is_denied and not re.search(_NAMES_THREE, clause))
            yield "3" if is_open else place


def _shebang(code: Code) -> str:
    named = (path for path in code.scripts if code.text(path)[:2] == "#!")
    named = (path for path in named if "python2" in code.text(path).partition("\n")[0])
    return next((f"{place_of(path, 1, code.root)} names it" for path in named), "")


def _mains(code: Code) -> List[Path]:
    """The files of the project's training scripts, which date the others. Any project may hold one old tool."""
    folder = code.start.parent
    if code.start.is_dir():
        near = code.scripts or code.files
    else:
        near = sorted(folder.iterdir()) if os.access(folder, os.R_OK) else []
    mains = [path for path in near if path.name.startswith(("main", "train")) and path.suffix == ".py"]
    return code.imported_by(
        [path for path in mains if path != code.start] or (near if code.start.is_dir() and len(near) == 1 else [])
    )


def _read(path: Path) -> Optional["Source"]:
    from torchcompat.source.reading import Unreadable, read  # slow to import, and seldom needed

    try:
        return read(path)
    except Unreadable:
        return None


def _old_tabs(code: Code, files: Sequence[Path]) -> str:
    """A slip of an editor gives these too, so they are no proof."""
    for path in files:
        source = "\n\t" in code.text(path) and "\n " in code.text(path) and _read(path)
        if source and source.is_translated:
            return f"{place_of(path, source.first_translated, code.root)} mixes tabs and spaces"
    return ""


def _proof(code: Code, files: Sequence[Path]) -> str:
    """A place that Python 3 is sure to stop at, in these files that a script is sure to import."""
    for path in files:
        if "python2-" in code.text(path) and is_converted(code.text(path).encode()):
            return f"`fix` converted {place_of(path, 1, code.root)[:-2]}"
        source = any(_holds(code.bare(path), pattern) for pattern in _OLD_SYNTAX) and _read(path)
        if source and source.is_translated and source.written.expandtabs() != source.data.expandtabs():
            return f"{place_of(path, source.first_translated, code.root)} has its syntax"
    if not any(word in code.bare(path) for path in files for word in _OLD_WORDS):
        return ""
    return _old_name({path: source for path, source in zip(files, map(_read, files)) if source}, code.root)


def _holds(text: str, pattern: str) -> bool:
    """Most patterns need not even be compiled."""
    return pattern[:5] in text and bool(re.search(pattern, text))


def _old_name(sources: Dict[Path, "Source"], root: Path) -> str:
    """Such a name in a function proves nothing unless that is called: many projects carry dead code."""
    definitions: Dict[str, List[ast.AST]] = {}
    owners = {node: path for path, source in sources.items() for node in (source.scopes.tree, *source.scopes.parents)}
    bound = set()
    for node in owners:
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            definitions.setdefault(node.name, []).append(node)
        elif isinstance(node, ast.alias):
            bound.add(node.asname or node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            bound.add(node.id)
    has_stars = "*" in bound
    reached: List[ast.AST] = [source.scopes.tree for source in sources.values()]
    for body in reached:  # which grows
        for node in _sure_to_run(body):
            name = _name_of_python2(node)
            is_defined = name in definitions or (isinstance(node, ast.Name) and (name in bound or has_stars))
            if name and not is_defined:
                return f"{place_of(owners[node], getattr(node, 'lineno', 1), root)} has `{name}`"
            function = getattr(node, "func", None)
            called = definitions.get(getattr(function, "id", getattr(function, "attr", "")), [])
            if len(called) == 1 and called[0] not in reached:
                methods = getattr(called[0], "body", ()) if isinstance(called[0], ast.ClassDef) else ()
                reached += [called[0], *(each for each in methods if getattr(each, "name", "") == "__init__")]
    return ""


def _sure_to_run(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        is_branch = isinstance(child, (ast.If, ast.IfExp, ast.BoolOp))
        if is_branch and "__main__" not in ast.dump(getattr(child, "test", child)):
            continue
        if not isinstance(child, (ast.FunctionDef, ast.ClassDef, ast.Lambda, ast.Try)):
            yield child
            yield from _sure_to_run(child)


def _name_of_python2(node: ast.AST) -> str:
    if isinstance(node, ast.Import):
        return next((alias.name for alias in node.names if alias.name in _MODULES), "")
    if isinstance(node, ast.ImportFrom) and not node.level:
        gone = (alias.name for alias in node.names if node.module == "itertools" and alias.name in _NAMES)
        return node.module if node.module in _MODULES else next(gone, "")
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):  # `six.iteritems(d)` has an argument
        name = node.func.attr
        return name if name in GONE_METHODS and len(node.args) == (name == "has_key") else ""
    return node.id if isinstance(node, ast.Name) and node.id in _NAMES else ""
