"""Comparing two texts line by line, in their order, their words and their numbers.

Nothing is left out for its wording. A word or number is excused only as far as the reference's own runs differ in it.
"""

import collections
import difflib
import math
import re
from typing import Dict, Iterable, Iterator, List, Mapping, NamedTuple, Optional, Sequence, Set, Tuple, Union

from torchcompat.verify.results.tolerance import MARGIN, Number, numbers_differ

# How releases differ in printing the same value.
_DECORATION = re.compile(
    r"\b(?:dtype|device|grad_fn|requires_grad)=(?:<[^>]*>|[^,)]+)|\b(?:tensor|array|np\.\w+)(?=\()"
    r"|(?<=\.py)(?::|\", line |\[line:)\d+"
)
_ESCAPE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]|\x08")
_TIME_OR_ADDRESS = re.compile(r"(?:\d+ days?, )?\d+(?::\d\d){2}(?:[.,]\d+)?|(?: at )?\b0x[0-9a-fA-F]{6,}")
_TOKEN = re.compile(
    r"(?P<number>(?<![\w.])[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3}(?!\w))?|(?:inf|nan|True|False)\b)|\d+\.\d+)"
    r"|(?:(?!\d+\.\d)\w)+|(?P<sign>[^\w\s()\[\],'\"])(?P=sign)*"
)
_ALIKE = 0.5  # the share of their words that makes two lines versions of one

Token = Union[Number, str]
Words = Tuple[str, ...]


class Line(NamedTuple):
    text: str
    is_own: bool  # written by the project, and not by a library
    tokens: Tuple[Token, ...]
    words: Words  # the tokens, with "" for each number


class LineComparison(NamedTuple):
    pairs: List[Tuple[Line, Line]]  # those that were compared
    measured: List[Tuple[Line, Line]]  # and among them, those in which a decimal number was
    left_out: List[str]  # the lines that were not, or not in whole, each with the reason
    difference: Optional[Tuple[str, str]]  # the first, as the reference and today's run have it


def parse(texts: Iterable[Tuple[str, bool]]) -> List[Line]:
    """From lines and whether the project wrote each. An array that spans lines is one, since releases wrap it anew."""
    joined: List[Tuple[List[str], bool]] = []
    depth = 0
    for text, is_own in texts:
        text = _ESCAPE.sub("", text)
        if depth > 0 and not text[:1].strip():
            joined[-1][0].append(text.strip())
        else:
            joined.append(([text.strip()], is_own))
            depth = 0
        depth += sum(map(text.count, "([")) - sum(map(text.count, ")]"))
    return [line for line in (_line(" ".join(parts), is_own) for parts, is_own in joined) if line.tokens]


def _line(text: str, is_own: bool) -> Line:
    tokens = tuple(map(_token, _TOKEN.finditer(_TIME_OR_ADDRESS.sub(" ", _DECORATION.sub(" ", text)))))
    return Line(text, is_own, tokens, tuple(token if isinstance(token, str) else "" for token in tokens))


def _token(match: "re.Match[str]") -> Token:
    if not match["number"]:
        return match["sign"] or match[0]
    text = {"True": "1", "False": "0"}.get(match[0], match[0]).lower()
    digits, _, exponent = text.partition("e")
    decimals = len(digits.partition(".")[2])
    return Number(
        float(text), float(f"1e{int(exponent or 0) - decimals}") if decimals or exponent else 0, bool(exponent)
    )


def compare(
    reference: List[Line],
    today: List[Line],
    again: Sequence[List[Line]],
    drift: float,
    facts: Mapping[str, Tuple[str, str]],
) -> LineComparison:
    """`again` are the reference's other runs. `facts` are texts, such as versions, as each side has them."""
    variation = _Variation(reference, again)
    pairs, measured, left_out, differences = [], [], [], []
    for index, theirs in _aligned(reference, today):
        ours = None if index is None else reference[index]
        if index is None or ours is None or theirs is None:
            (line,) = filter(None, (ours, theirs))
            if not line.is_own:
                left_out.append(f"from a library, on one side only: {line.text}")
            elif line.words in variation.irregular:
                left_out.append(f"the reference does not always print it: {line.text}")
            else:
                differences.append((line.text, "(no such line)") if ours else ("(no such line)", line.text))
            continue
        moves = variation.moves(index)
        if ours.words in variation.irregular and ours.tokens != theirs.tokens:
            left_out.append(f"the reference does not always print it: {ours.text}")
            continue
        if _differ(ours, theirs, moves, drift) and _differ(*_without_facts(ours, theirs, facts), moves, drift):
            differences.append((ours.text, theirs.text))
        varying = [ours.tokens[at] for at, move in sorted(moves.items()) if move == math.inf]
        if varying and ours.tokens != theirs.tokens:
            shown = ", ".join(token if isinstance(token, str) else f"{token.value:g}" for token in varying[:6])
            left_out.append(f"{shown} in `{ours.text}`, where the reference differs from itself")
        if sum(not word for word in ours.words) > sum(not isinstance(token, str) for token in varying) or not varying:
            pairs.append((ours, theirs))
        steady = (token for at, token in enumerate(ours.tokens) if moves.get(at) != math.inf)
        if any(isinstance(token, Number) and token.step for token in steady):
            measured.append((ours, theirs))
    return LineComparison(pairs, measured, left_out, differences[0] if differences else None)


class _Variation:
    """What differs between the reference's own runs."""

    def __init__(self, reference: List[Line], again: Sequence[List[Line]]) -> None:
        self._reference = reference
        self._partners: Dict[int, List[Line]] = collections.defaultdict(list)
        self._moves: Dict[Words, Dict[int, float]] = collections.defaultdict(dict)
        self.irregular: Set[Words] = set()  # the lines that come or not, as time passes or rounding falls
        for lines in again:
            for index, line in _aligned(reference, lines):
                if index is not None and line:
                    self._partners[index].append(line)
                else:
                    self.irregular.add(line.words if line else reference[index or 0].words)

    def moves(self, index: int) -> Dict[int, float]:
        """For each token the most that it has moved, in this line and earlier ones like it; infinite if it is free."""
        ours = self._reference[index]
        numbers, words = self._moves[ours.words], {}
        for line in self._partners[index]:
            for at, other in _paired_tokens(ours, line):
                one = ours.tokens[at] if at >= 0 else None
                if isinstance(one, Number) and isinstance(other, Number):
                    move = 0.0 if repr(one.value) == repr(other.value) else abs(one.value - other.value)
                    is_bounded = MARGIN * move <= max(abs(one.value), MARGIN * 1.01 * one.step, _scale(ours))
                    numbers[at] = max(numbers.get(at, 0), move if is_bounded else math.inf)
                elif one != other:
                    words[max(at, 0)] = math.inf
        return {**numbers, **words}


def _differ(ours: Line, theirs: Line, moves: Mapping[int, float], drift: float) -> bool:
    if ours.tokens == theirs.tokens:
        return False
    scale = _scale(ours)
    for at, other in _paired_tokens(ours, theirs):
        one, moved = ours.tokens[at] if at >= 0 else None, moves.get(max(at, 0), 0)
        if moved < math.inf:
            is_numeric = isinstance(one, Number) and isinstance(other, Number)
            if numbers_differ(one, other, moved, drift, scale) if is_numeric else one != other:  # type: ignore[arg-type]
                return True
    return False


def _scale(line: Line) -> float:
    """An element of a printed array is rounded as coarsely as the largest."""
    if not line.text.lstrip("[ ").startswith(("tensor(", "array(")) and not line.text.startswith("[["):
        return 0
    sizes = (abs(token.value) for token in line.tokens if isinstance(token, Number) and token.step)
    return max(filter(math.isfinite, sizes), default=0)


def _paired_tokens(ours: Line, theirs: Line) -> Iterator[Tuple[int, Optional[Token]]]:
    """Each place in our line with their token. An extra one of theirs comes with the place before it."""
    if len(ours.tokens) == len(theirs.tokens):
        yield from enumerate(theirs.tokens)
        return
    for kind, start, end, first, _ in difflib.SequenceMatcher(None, ours.words, theirs.words).get_opcodes():
        if kind == "insert":
            yield start - 1, None
        for at in range(start, end):
            yield at, theirs.tokens[first + at - start] if kind == "equal" else None


def _without_facts(ours: Line, theirs: Line, facts: Mapping[str, Tuple[str, str]]) -> Tuple[Line, Line]:
    """Their line gets our value of each fact that both show."""
    text = theirs.text
    for one, other in sorted(facts.values(), key=lambda pair: -len(pair[1])):
        if re.search(_whole(one), ours.text):
            text = re.sub(_whole(other), one.replace("\\", r"\\"), text)
    return ours, _line(text, theirs.is_own)


def _whole(text: str) -> str:
    return rf"(?<![\d.]){re.escape(text)}(?!\.?\d)"


def _aligned(ours: List[Line], theirs: List[Line]) -> Iterator[Tuple[Optional[int], Optional[Line]]]:
    """The index of each of our lines with their line, in one pass. None stands where one side lacks a line."""
    surplus = collections.Counter(line.words for line in ours)
    surplus.subtract(line.words for line in theirs)
    at = place = 0
    while at < len(ours) or place < len(theirs):
        takes_ours, takes_theirs = at < len(ours), place < len(theirs)
        if takes_ours and takes_theirs and ours[at].words != theirs[place].words:
            one, other = ours[at], theirs[place]
            is_extra, is_their_extra = surplus[one.words] > 0, surplus[other.words] < 0
            are_own = one.is_own and other.is_own
            if is_extra and is_their_extra:
                takes_ours = are_own or _are_alike(one, other) or not one.is_own
                takes_theirs = are_own or _are_alike(one, other) or one.is_own
            elif is_extra or is_their_extra:
                is_swap = are_own and len(one.words) == len(other.words) and len(ours) - at == len(theirs) - place
                takes_ours, takes_theirs = is_extra or is_swap, is_their_extra or is_swap
            elif not are_own:  # a library's line has moved
                takes_ours = not one.is_own
                takes_theirs = not takes_ours
        yield at if takes_ours else None, theirs[place] if takes_theirs else None
        if takes_ours:
            surplus[ours[at].words] -= 1
            at += 1
        if takes_theirs:
            surplus[theirs[place].words] += 1
            place += 1


def _are_alike(one: Line, other: Line) -> bool:
    same = sum(ours == theirs for ours, theirs in zip(one.words, other.words))
    return len(one.words) == len(other.words) and same > _ALIKE * len(one.words)
