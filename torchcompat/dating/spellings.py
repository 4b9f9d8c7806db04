"""The ways in which people write "this library, in that version"."""

import re
from typing import Iterator, List, NamedTuple, Sequence, Tuple

from torchcompat.dating.timeline import in_nvidia_image, is_torch_release
from torchcompat.libraries import LIBRARIES
from torchcompat.versions import NUMBERS, plain

_NUMBER = rf"({NUMBERS})(\.[x*])?(?:\.?(?:post|dev|rc|a|b)\d+)?(?:\+[a-z0-9][a-z0-9.]*)?"
_OPERATOR = r"(===?|~=|>\s?=|=>|<\s?=|!=|[=><^~])"
# What may stand between a name and its version: `torch = {version = "==1.4"}`, `pytorch:1.4`, `PyTorch (ver. 1.4)`.
_FILLER = r"""(?:[\s_:"'({|-]|\[[a-z,]+\]|=\s*(?=["'{])|version|ver\b\.?|release|with\b|is\b|\u7248\u672c|\u4e3a)*"""
_FIRST = rf"{_FILLER}{_OPERATOR}?\s*v?\.?{_NUMBER}"
_NEXT = rf"\s*(,|/|&|-|~|\bto\b|,?\s*\band\b|,?\s*\bor\b)\s*{_OPERATOR}?\s*v?{_NUMBER}"
_OPEN_END = (
    r"\+|[\s(,]*(?:or|and|&)\s+(?:any\s+|a\s+)?(?:higher|later|above|newer|greater|up\b|more recent)"
    r"|\s*[\u53ca\u6216]?\u4ee5\u4e0a"  # "or above" in Chinese
)
_CLOSED_END = r"[\s(,]*(?:or|and)\s+(?:lower|earlier|below|older)"
_UNIT = r"\s*(?:%|[x\u00d7](?![\w.])|(?:m?s|secs?|seconds|min|minutes|h|hours|[kmg]i?b|fps|times|it/s|db)\b)"
_NVIDIA_IMAGE = r"(?:nvidia/pytorch:|pytorch[ :](?=[\d.]+-py))(\d\d\.\d\d)\b"
_PLAIN = {
    "&gt;": ">",
    "&lt;": "<",
    "&ge;": ">=",
    "&nbsp;": " ",
    "%3e": ">",
    "%3d": "=",
    "%2b": "+",
    "%20": " ",
    "\u2265": ">=",
    "\u2267": ">=",
    "\u2264": "<=",
    "\u2013": "-",
    "\u2014": "-",
    "\u2019": "'",
    "\\": "",
    "`": "",
}


class Mention(NamedTuple):
    library: str
    relation: str  # "==", ">=", "<=" or "<"
    version: str
    line: int


def in_requirement(lines: Sequence[str], libraries: Sequence[str]) -> Iterator[Mention]:
    """The versions in a file for pip, conda, setuptools or Docker."""
    for library in libraries:
        word = library.lower().partition("-")[0]
        for number, line in enumerate(lines, 1):
            if word in line.lower():
                text = normalised(line).partition("#")[0]
                for relation, version in _pip_versions(library, text) or versions_of(library, text, in_prose=False):
                    yield Mention(library, relation, version, number)


def _spelling(library: str) -> str:
    words = "[-_. ]".join(map(re.escape, library.lower().split("-")))
    either = re.sub(r"^(py)?torch(?=\[)", "(?:py)?torch", words)  # as in "PyTorch Geometric"
    return (library in LIBRARIES and LIBRARIES[library].spelling) or either


def name_pattern(library: str) -> str:
    """Its name in lower-case text, where that is not the end of another."""
    return rf"(?<![a-z0-9_.])(?<![a-z0-9]-){_spelling(library)}"


def _pip_versions(library: str, text: str) -> List[Tuple[str, str]]:
    """The versions in a line that pip would take. Plain lines and other tools' are left to the patterns."""
    name = _spelling(library)
    is_plain = re.fullmatch(r"[\w-]+[=>]=[\d.]+\s*", text)  # most are, and the import would slow every start
    if is_plain or not re.match(rf"\s*{name}\s*[\[(=<>~!]", text):
        return []
    from packaging.requirements import Requirement

    try:
        specifiers = sorted(Requirement(text.strip()).specifier, key=str, reverse=True)
        terms = [(one.operator, plain(one.version)) for one in specifiers]
    except ValueError:
        return []
    return [found for operator, version in terms for found in _claimed(library, _relation(operator, version), version)]


def _claimed(library: str, relation: str, version: str) -> List[Tuple[str, str]]:
    version = version if "." in version else f"{version}.0"
    return [(relation, version)] if relation and (library != "torch" or is_torch_release(version)) else []


def normalised(line: str) -> str:
    if not line.isascii():
        import unicodedata

        line = unicodedata.normalize("NFKC", line)  # full-width punctuation, no-break spaces
    line = line.lower()
    for spelled, meant in _PLAIN.items():
        line = line.replace(spelled, meant)
    return line


def versions_of(library: str, text: str, in_prose: bool) -> List[Tuple[str, str]]:
    images = map(in_nvidia_image, re.findall(_NVIDIA_IMAGE, text) if library == "torch" else ())
    found = [("==", version) for version in images if version]
    for mention in re.finditer(name_pattern(library), text):
        match = re.compile(_FIRST).match(text, mention.end())
        if not match:
            continue
        terms = [match.groups()]
        end = match.end()
        while True:
            match = re.compile(_NEXT).match(text, end)
            if not match or not (match.group(2) or (in_prose and is_torch_release(match.group(3)))):
                break
            terms.append(match.groups()[1:])
            end = match.end()
        if in_prose and re.compile(_UNIT).match(text, end):
            continue
        for operator, version, wildcard in terms:
            if "." not in version and not wildcard and (in_prose or not operator):
                continue
            relation = _relation((operator or "").replace(" ", ""), version)
            if relation == "==" and in_prose:
                if re.compile(_OPEN_END).match(text, end) or text[: mention.start()].rstrip().endswith("at least"):
                    relation = ">="
                elif re.compile(_CLOSED_END).match(text, end):
                    relation = "<="
            found += _claimed(library, relation, version)
    return found


def _relation(operator: str, version: str) -> str:
    if operator in ("<", "<="):
        return operator
    if operator == "!=":
        return ""
    # `1.x` and `~=1.4` allow every later 1.*, while `~=1.4.0` allows only 1.4.*.
    if operator in (">", ">=", "=>", "^") or "." not in version or (operator == "~=" and version.count(".") == 1):
        return ">="
    return "=="
