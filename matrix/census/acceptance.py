"""The differences that do not fail the census: exact calls with their results, each under its reason."""

import itertools
import math
import re
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).with_name("accepted")
_VARYING = "processor.txt"  # differences that only some processors show, or that have a result for each
INSTALLABLE = ("1.0", "1.1", "1.2", "1.4", "1.7")
RELEASES = ("0.3.1", "0.4.0", "0.4.1", *INSTALLABLE)

_ENTRY = re.compile(r"    ([\d.]+(?:-[\d.]+)?(?:,[\d.]+(?:-[\d.]+)?)*) +(\S.*)")
# The first value that differs is there for the reader. The old one may depend on the processor.
_EXAMPLE = re.compile(r"\S+ is now \S+ (?=\(checksum)")
_CHECKSUM = re.compile(r"(?<=\(checksum )(\S+?)(?=\))")
_ROUNDING = 0.003


class Difference(NamedTuple):
    release: str
    call: str
    result: str  # as `comparison.compare` words it


def one_line(call):
    return "; ".join(line.strip() for line in call.splitlines())


def parse(text, file):
    """Each accepted difference, with the place that lists it."""
    has_reason, result = False, None
    for number, line in enumerate(text.splitlines(), 1):
        place, entry = f"{file}:{number}", _ENTRY.fullmatch(line)
        if not line.strip() or line.startswith("#"):
            has_reason, result = line.startswith("#"), None
        elif not has_reason:
            raise ValueError(f"{place}: no reason stands above this line")
        elif not line.startswith(" "):
            result = line
        elif entry and result and set(re.split("[-,]", entry[1])) <= set(RELEASES):
            yield from ((Difference(release, entry[2], result), place) for release in _releases(entry[1]))
        else:
            raise ValueError(
                f"{place}: expected a result, and indented below it releases such as 1.0-1.2,1.7 and a call"
            )


def read():
    files = sorted(FOLDER.glob("*.txt"))
    return [entry for file in files for entry in parse(file.read_text("utf-8"), file.name)]


def _releases(text):
    for ends in (span.split("-") for span in text.split(",")):
        yield from RELEASES[RELEASES.index(ends[0]) : RELEASES.index(ends[-1]) + 1]


def _spans(releases):
    runs = (list(run) for is_in, run in itertools.groupby(RELEASES, releases.__contains__) if is_in)
    return ",".join("-".join(dict.fromkeys([run[0], run[-1]])) for run in runs)


def lines_for(differences):
    """The differences as the accepted files list them."""
    results = {}
    for release, call, result in differences:
        results.setdefault(result, {}).setdefault(call, set()).add(release)
    for result, calls in results.items():
        yield result
        yield from (f"    {_spans(releases):7} {call}" for call, releases in calls.items())


def is_same(result, accepted):
    ours, theirs = (_CHECKSUM.split(_EXAMPLE.sub("", text)) for text in (result, accepted))
    sums = zip(ours[1::2], theirs[1::2])
    return ours[::2] == theirs[::2] and all(math.isclose(float(a), float(b), abs_tol=_ROUNDING) for a, b in sums)


def sort_out(differences, accepted):
    """The differences that are not accepted, and the places and releases of the entries that were not met."""
    results = {}
    for entry, _ in accepted:
        # What is accepted against 1.0 is accepted against the releases before it.
        for release in _releases(f"{RELEASES[0]}-1.0") if entry.release == "1.0" else [entry.release]:
            results.setdefault((release, entry.call), []).append(entry.result)
    left = [
        one
        for one in differences
        if not any(is_same(one.result, text) for text in results.get((one.release, one.call), ()))
    ]
    met = {(one.release, one.call) for one in differences}
    unmet = [(place, entry.release) for entry, place in accepted if (entry.release, entry.call) not in met]
    return left, [(place, release) for place, release in unmet if not place.startswith(_VARYING)]
