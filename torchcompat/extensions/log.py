"""Reading the output of a build."""

import json
import re
from typing import Dict, List, NamedTuple, Optional

from torchcompat.explaining import recognise

MARK = "torchcompat-extension "  # begins the lines of `build_each`: an extension's name, and its file once it is built

_COMPILED = re.compile(r"^(\[\d+/\d+\] )?.* [-/](?:c |Tp|Tc)[^\n]*?([^\s/\\]+\.(?:c|cc|cpp|cxx|cu))\b")
# A compiler's, Cython's, the linker's, and Python's, of which the last says most.
_FIRST_ERROR = re.compile(
    r"(?m)^(?!warning: )(\S.*(?::\d+|\(\d+\)) ?: (?:fatal |catastrophic )?error\b.*|.*\.p(?:yx|xd):\d+:\d+: .*"
    r"|nvcc fatal.*|\S*\bld: .*|\S+: (?:fatal )?error: .*)"
)
_PYTHON_ERROR = re.compile(r"(?m)^(?:[\w.]+(?:Error|Exception|Exit)|error|torchcompat): .*")
_CAUSES = {
    r"CUDA_HOME environment variable is not set|nvcc not found|nvcc binary could not|nvcc'?: (not found|No such)": (
        "it needs nvcc, which was not found. Install the CUDA toolkit of torch's CUDA version, or set CUDA_HOME to it"
    ),
    r"(?i)cuda is not avail|no cuda|requires? cuda": "its setup.py builds it only where torch sees a GPU",
    r"\b(cuda\w*|cublas\w*|cusparse|cusolver\w+)\.h: No such file|cannot find -lcudart": (
        "the CUDA toolkit lacks a part. Install all of it, or set CUDA_HOME to a whole one"
    ),
    r"detected CUDA version": "nvcc must have the major version of torch's CUDA; set CUDA_HOME to such a toolkit",
    r"Python\.h: No such file": "Python's headers are missing. Install them, such as Debian's python3-dev",
    r"Killed signal|fatal error: Killed": "the compiler ran out of memory. Try MAX_JOBS=1",
}


class Outcome(NamedTuple):
    name: str  # "" if the script failed before it came to an extension
    file: str  # "" if it failed
    cause: str = ""


def outcomes(log: str, code: Optional[int]) -> List[Outcome]:
    """`code` is the exit code. There are none if the script chose to build nothing on this machine."""
    preamble, *parts = log.split(f"\n{MARK}")
    found: Dict[str, Outcome] = {}
    for part in parts:
        name, file = json.loads(part.partition("\n")[0])
        found[name] = Outcome(name, file, "" if file else _cause(part))
    return list(found.values()) or [Outcome("", "", _cause(preamble))] * (code != 0)


def progress(line: str) -> str:
    """What a line of the log shows to be under way, or ""."""
    if line.startswith(MARK):
        name, file = json.loads(line[len(MARK) :])
        return "" if file else f"building {name}"
    compiled = _COMPILED.match(line)
    return f"  {compiled[1] or ''}{compiled[2]}" if compiled else ""


def _cause(log: str) -> str:
    """The first error, and what is known of it."""
    errors = [*_FIRST_ERROR.findall(log)[:1], *_PYTHON_ERROR.findall(log)[-1:], log.strip().rpartition("\n")[2]]
    error = " ".join(errors[0].split())[:400]
    known = [cause for pattern, cause in _CAUSES.items() if re.search(pattern, error)]
    known += [f"see `torchcompat explain {record.id}`" for record in recognise(error)]
    return f"{error} ({known[0]})" if known else error
