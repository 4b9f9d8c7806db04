"""A run's printed lines, sorted by who printed them."""

import collections
import json
import re
from typing import Dict, Iterator, List, Tuple

from torchcompat.trace.probe import Note
from torchcompat.trace.probing.output import WORKERS
from torchcompat.verify.results import lines
from torchcompat.verify.runs import Run

PROGRAMS = "programs"  # the source of what did not go through Python's streams

_OURS = "torchcompat: "
_LINE_END = re.compile(r"\r\n|[\r\n]")


def printed(run: Run) -> Dict[str, List[lines.Line]]:
    """By source: "" for the main processes, each rank apart, `WORKERS` and `PROGRAMS`."""
    found: Dict[str, List[Tuple[str, bool]]] = collections.defaultdict(list)
    unexplained = collections.Counter(_LINE_END.split(run.output))
    for source, is_own, text in _writings(run):
        unexplained.subtract(_LINE_END.split(text))
        plain = _LINE_END.split(without_descriptions(run, text))
        found[source] += [(line, is_own and source != WORKERS) for line in plain if not line.startswith(_OURS)]
    for line in _LINE_END.split(run.output):
        if unexplained[line] > 0 and not line.startswith(_OURS):
            unexplained[line] -= 1
            found[PROGRAMS].append((line, False))
    parsed = {source: lines.parse(texts) for source, texts in found.items()}
    if WORKERS in parsed:
        parsed[WORKERS].sort(key=lambda line: (line.words, line.tokens))
    return parsed


def logged(run: Run, text: str) -> List[lines.Line]:
    """The lines of a file. They are the project's, unless a library printed or logged them."""
    printed_by_libraries = {
        line.strip()
        for source, is_own, written in _writings(run)
        if source == WORKERS or not is_own
        for line in _LINE_END.split(written)
    }
    messages = {message.strip() for (message,) in run.notes[Note.LOGGED]} - {""}
    return lines.parse(
        (line, not (line.strip() in printed_by_libraries or any(message in line for message in messages)))
        for line in _LINE_END.split(without_descriptions(run, text))
        if not line.startswith(_OURS)
    )


def without_descriptions(run: Run, text: str) -> str:
    """With a name in place of each model, optimizer or configuration of a library, as it prints itself."""
    if "\n" in text.strip() or "(" in text or "\\n" in text:
        facts = [
            (spelling, name)
            for name, value in run.notes[Note.FACT]
            if "\n" in value
            for spelling in (value, json.dumps(value)[1:-1], repr(value)[1:-1])  # a log may hold it in one line
        ]
        for description, name in sorted(
            {*map(tuple, run.notes[Note.DESCRIPTION]), *facts}, key=lambda pair: -len(pair[0])
        ):
            text = text.replace(description, name)
    return text


def _writings(run: Run) -> Iterator[Tuple[str, bool, str]]:
    """What each stream was given, joined up to the ends of lines: the source, whether it is the project's, the text."""
    unfinished: Dict[str, Tuple[str, bool, str]] = {}
    for source, stream, is_own, text in run.notes[Note.PRINTED]:
        _, was_own, before = unfinished.pop(stream, (source, False, ""))
        is_own, text = was_own or (is_own and bool(text.strip())), before + text
        if text.endswith(("\n", "\r")):
            yield source, is_own, text
        else:
            unfinished[stream] = source, is_own, text
    yield from unfinished.values()
