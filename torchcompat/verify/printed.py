"""The numbers that a script prints, which is where a metric that was computed wrongly shows."""

import re
from typing import Dict, Iterator, List, NamedTuple, Optional, Sequence, Tuple

_TOLERANCE = 1e-3
_MARGIN = 10  # times what the nudged runs differ by
_TINY = 1e-6  # such as the error of a gradient check, which is all rounding

# How releases differ in printing the same value.
_DECORATION = re.compile(
    r", (?:dtype|device|grad_fn|requires_grad)=[^,)]+|\b(?:tensor|array|np\.\w+)(?=\()|[()\[\]]|\x1b\[[\d;]*\w"
)
_CLOCK = re.compile(r"\d+(?::\d\d)+(?:[.,]\d+)?|\d+([-/])\d\d?\1\d+|0x[0-9a-f]+|\d+(?:\.\d+){2,}\S*")
_NUMBER = re.compile(r"(?<![\w.])(?:[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|-?inf\b|nan\b|true\b|false\b)")
# A number beside one of these words tells of the machine and not of the model.
_LABEL = re.compile(
    r"(?<![a-z])(?:\w*time\w*|eta|elapsed|took|duration|speed|fps|mem\w*|rss|pid|port|version|python|(?:py)?torch\w*|"
    r"numpy|cud\w+|threads?)[^a-z]*(?:(?:is|of|taken|used|cost|left|usage|per \w+)[^a-z]*)?$"
)
_UNIT = re.compile(r"(?:\+[\d.]+)* *(?:[mun]?s|secs?|seconds?|min(?:ute)?s?|h|hours?|\w*/s(?:ec)?|fps|[kmg]i?b)\b")
_NOT_THE_SCRIPTS = re.compile(r"\w*Warning\b|^torchcompat: |\d%\||it/s\]|s/it\]")


class Number(NamedTuple):
    value: float
    step: float  # of its last printed digit; 0 for a whole number


class Line(NamedTuple):
    text: str
    numbers: Tuple[Number, ...]


class Printed(NamedTuple):
    compared: int  # lines with numbers
    unmatched: int  # those that the two runs did not print alike or equally often
    difference: Optional[Tuple[str, str]]  # the first line that differs, in both runs


def compare(reference: str, today: str, nudged: Sequence[str], drift: float) -> Printed:
    """Lines are matched by their words. `drift` is the largest relative gap that the traces show."""
    ours, theirs, others = _lines(reference), _lines(today), [_lines(text) for text in nudged]
    compared = unmatched = 0
    differences = []
    for words, lines in ours.items():
        if any(len(each.get(words, ())) != len(lines) for each in (theirs, *others)):
            unmatched += len(lines)
            continue
        compared += len(lines)
        if sorted(line.numbers for line in lines) != sorted(line.numbers for line in theirs[words]):  # workers race
            moved = [0.0] * len(lines[0].numbers)  # the most that a nudge has done to each number of such a line
            for one, other, *again in zip(lines, theirs[words], *(each[words] for each in others)):
                for at, number in enumerate(one.numbers):
                    moved[at] = max([moved[at], *(abs(number.value - line.numbers[at].value) for line in again)])
                    if _differ(number, other.numbers[at], moved[at], drift):
                        differences.append((one.text, other.text))
    first = min(differences, key=lambda pair: reference.find(pair[0]), default=None)
    return Printed(compared, unmatched, first)


def _differ(one: Number, other: Number, by_itself: float, drift: float) -> bool:
    gap = abs(one.value - other.value)
    if repr(one.value) == repr(other.value):
        return False
    if not gap < float("inf"):
        return True
    if by_itself > 0.1 * abs(one.value):  # a duration, or the like
        return False
    last_digit = min(one.step, other.step)
    share = max(_TOLERANCE * bool(one.step or other.step), _MARGIN * drift)
    return gap > max(1.01 * last_digit, _MARGIN * by_itself, share * max(abs(one.value), abs(other.value)), _TINY)


def _lines(output: str) -> Dict[str, List[Line]]:
    found: Dict[str, List[Line]] = {}
    for text in output.splitlines():
        plain = _CLOCK.sub("", _DECORATION.sub(" ", text).lower())
        numbers = () if _NOT_THE_SCRIPTS.search(text) else tuple(_numbers(plain))
        if numbers:
            # Digits within words are left out too: they are mostly dates in the names of files.
            words = re.sub(r"[\s\d]", "", _NUMBER.sub("#", plain))
            found.setdefault(f"{words} {len(numbers)}", []).append(Line(text.strip(), numbers))
    return found


def _numbers(line: str) -> Iterator[Number]:
    for match in _NUMBER.finditer(line):
        if not (_LABEL.search(line[max(match.start() - 60, 0) : match.start()]) or _UNIT.match(line, match.end())):
            text = {"true": "1", "false": "0"}.get(match.group(), match.group())
            digits, _, exponent = text.partition("e")
            decimals = len(digits.partition(".")[2])
            yield Number(float(text), float(f"1e{int(exponent or 0) - decimals}") if decimals or exponent else 0)
