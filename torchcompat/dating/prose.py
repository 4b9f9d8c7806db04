"""The versions that a README says the project needs, or was tested on. Other mentions don't count."""

import re
from typing import Iterator, Sequence

from torchcompat import distributions
from torchcompat.dating.spellings import Mention, name_pattern, normalised, versions_of

_NEEDS = (
    r"\b(?:requir|depend|pre-?requisit|environment|install|tested|verified|need(?:s|ed)?\b|recommend|compatible"
    r"|supported)"
    r"|\u73af\u5883|\u4f9d\u8d56|\u8981\u6c42|\u5b89\u88c5|\u7248\u672c"  # the same in Chinese
)
_HEADING_OF_NEEDS = rf"{_NEEDS}|\bset ?up\b|\b(?:packages?|librar(?:y|ies)|software|versions?|getting started)\b"
_HEADING_OF_OTHERS = (
    r"acknowledg|credit|thanks|referenc|citation|related|other implement|third.party|benchmark|compar|speed|result"
    r"|performance|news|change ?log|histor|updates?\b|to.?do"
)
# What may stand right before the name: "implemented in Python 3.6 and", "we use", "this is a".
_STATES_USE = (
    r"(?:\b(?:implement\w*|written|developed|built|based|runs?|ran|works?|rel(?:y|ies)|trained|conducted|performed|done|code|experiments)"
    r"\s+(?:(?:it|this|all|fine|well|\w+ly|(?:the|our|this) \w+)\s+){0,2}(?:in|on|upon|with|for|under|using)"
    r"|\b(?:uses?|used|using|supports?|(?:switch|port|migrat|upgrad)(?:ed|ing) to)"
    r"|\bthis (?:\w+ )?(?:is|contains|provides) (?:an?|the|my|our)(?: \w+)?)"
    r"[\s:(]+(?:(?:[a-z]+(?:[ =>-]+v?)?\d[\d.]*|python|and|with|the)[\s,&/+]+)*$"
)
# A clause about someone else's code, or about a version which this code is not for.
_ELSEWHERE = (
    r"\b(?:not|never|cannot)\s+(?:\w+\s+){0,2}(?:support|work|compatible|tested|run\b|use\b)"
    r"|n't\s+(?:\w+\s+)?(?:support|work|run\b|use\b)"
    r"|no longer|incompatible|unsupported|\bdrop(?:ped|s)?\s+(?:the\s+)?support|also available|\bif you\b"
    r"|(?<!master )(?<!main )(?<!this )(?<!current )\bbranch|\b(?:ported|migrated|upgraded|updated) from"
    r"|\bthank|\bborrow|\binspired|\btheirs?\b|\b(?:original|previous|earlier|old|older|legacy)(?:ly)? \w+"
    r"|\b(?:which|whose|that) (?:is|was|were|uses?|used|requires?|required|needs?)\b(?=.*torch)"
    r"|\b(?:weights|checkpoints?|baselines?)\b(?=.*torch)"
)


def in_prose(lines: Sequence[str], libraries: Sequence[str]) -> Iterator[Mention]:
    # What it says of a library with shims, such as numpy, is no pin.
    text = "".join(lines).lower()
    for library in libraries:
        word = library.lower().rpartition("-")[2]
        if word in text and (library == "torch" or distributions.normalised(library) in distributions.DATED):
            yield from _of_library(lines, library, word)


def _of_library(lines: Sequence[str], library: str, word: str) -> Iterator[Mention]:
    heading, lead_in, table_head, is_code = "", "", "", False
    for number, line in enumerate(lines, 1):
        following = lines[number] if number < len(lines) else ""
        is_code ^= line.lstrip().startswith("```")
        is_heading = not is_code and re.match(r"#|<h\d|<summary|\*\*[^*]+\*\*:?\s*$", line.strip())
        if is_heading or (line.strip() and re.fullmatch(r"\s*([=~-])\1{2,}\s*", following)):
            heading, lead_in = line.lower(), ""
        table_head = (table_head or line.lower()) if line.count("|") > 1 else ""
        if word in line.lower():
            text = _without_markup(line)
            if text.rstrip().endswith(word) and not is_heading:
                rest = _without_markup(following).lstrip()
                text += f" {rest}" if re.match(r"[v>=( ]*\d+\.\d", rest) else ""  # wrapped between name and version
            wrapped = lines[number - 2] if number > 1 and re.search(r"[a-z,]\s*$", lines[number - 2]) else ""
            opening = _without_markup(wrapped) if line[:1].isalpha() and wrapped[:1].isalpha() else ""
            *_, opening = _clauses(opening)
            for index, clause in enumerate(_clauses(text)):
                found = versions_of(library, clause, in_prose=True)
                whole = clause if index else f"{opening} {clause}"
                context = f"{heading} {lead_in}"
                if found and _states_a_need(library, whole, context, heading, table_head, "/badge/" in line):
                    yield from (Mention(library, relation, version, number) for relation, version in found)
        if line.rstrip(" *").endswith(":"):
            lead_in = line.lower()


def _clauses(text: str) -> Sequence[str]:
    return re.split(r"(?<!\bver)(?<!\bv)[.;!?]\s|\bbut\b", text)


def _states_a_need(library: str, clause: str, context: str, heading: str, table_head: str, is_badge: bool) -> bool:
    if re.search(_ELSEWHERE, clause):
        return False
    if re.search(_NEEDS, clause) or is_badge:
        return True
    if re.search(_HEADING_OF_OTHERS, heading) and not re.search(_NEEDS, heading):
        return False
    is_expected = bool(re.search(_HEADING_OF_NEEDS, context))
    if table_head:  # a number in a cell is more often a time or a score
        return is_expected or bool(re.search(rf"{_NEEDS}|version|\d\.\d+\.\d", table_head + clause))
    leads = [clause[: name.start()] for name in re.finditer(name_pattern(library), clause)]
    if any(re.search(_STATES_USE, lead[-120:]) for lead in leads):
        return True
    # An item of a list, or a line of a requirements file.
    begins_it = not re.search("[a-z]", re.sub(r"[a-z]+\W{0,4}\d|\b(?:and|at least)\b", "", "".join(leads[:1])[:200]))
    is_short = len(re.findall("[a-z]{3,}", re.sub(r"[a-z]+\W{0,4}v?\d", "", clause))) <= 3
    return (begins_it and is_short and clause.lstrip()[:1] != "#") or (is_expected and (begins_it or is_short))


def _without_markup(line: str) -> str:
    # Of addresses only badges and wheels say anything: the rest are other repos' names and versions of manuals.
    def address(match: "re.Match[str]") -> str:
        last = match.group().rpartition("/")[2]
        return f" {last}" if "/badge/" in match.group() or ".whl" in last else ""

    # A link's text of several words is the title of something else.
    text = re.sub(r"\[[^\[\]]*?[a-z]+ (?:in|for|with|on) (?:py)?torch[^\[\]]*\](?=\()", "[]", normalised(line))
    text = re.sub(r"\]\([^)\s]*\)|<?https?://[^\s)]*|</?[a-z]+(?:\s[^>]*)?>", address, text)
    return re.sub(r"(?<!\.)\*+|[\[\]]|(?<![a-z0-9])_+", "", text)
