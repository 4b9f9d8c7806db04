"""The findings in a project's C++ and CUDA extensions, which are searched as text."""

import re
from pathlib import Path
from typing import Dict, Iterator, Sequence, Tuple

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Break
from torchcompat.catalog.rules import CppPattern
from torchcompat.findings.search import is_ignored_by
from torchcompat.source.project import python_files

SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".cu", ".cuh", ".h", ".hpp")

_STRING_OR_COMMENT = re.compile(r"""(?s)("(?:\\.|[^"\\\n])*"|'\\?.')|//[^\n]*|/\*.*?\*/""")
_PATTERNS = [
    (record, rule.target) for record in BREAKS.values() for rule in record.rules if isinstance(rule, CppPattern)
]


def files(paths: Sequence[str]) -> Iterator[Path]:
    return (path for path in python_files(paths, SUFFIXES) if path.suffix.lower() in SUFFIXES)


def findings(path: Path) -> Iterator[Tuple[int, int, Break]]:
    """Each line and column, from 1, with its break. Raises OSError."""
    text = path.read_text("utf-8-sig", "replace")
    code = _STRING_OR_COMMENT.sub(lambda found: found.group(1) or re.sub(".", " ", found.group()), text)
    lines = text.split("\n")
    restored = set(re.findall(r"#\s*define\s+(\w+)", code))  # as in `#define AT_CHECK TORCH_CHECK`
    found: Dict[Tuple[int, str], int] = {}
    for record, pattern in _PATTERNS:
        for match in re.finditer(pattern, code):
            line = code.count("\n", 0, match.start()) + 1
            if not (
                restored.intersection(re.findall(r"\w+", match.group())[:1])
                or is_ignored_by(lines[line - 1], record.id)
            ):
                found.setdefault((line, record.id), match.start() - code.rfind("\n", 0, match.start()))
    for (line, name), column in sorted(found.items()):
        yield line, column, BREAKS[name]
