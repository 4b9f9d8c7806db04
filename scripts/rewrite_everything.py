"""Rewrite and check every file of the standard library and of torch. Whatever compiled before must still compile.

tox exec -e newest -- python -m scripts.rewrite_everything
"""

import importlib.util
import os
import sys
import warnings
from pathlib import Path

from torchcompat.catalog import BREAKS
from torchcompat.findings.search import Search
from torchcompat.runtime.helpers import Helpers
from torchcompat.runtime.journal import Journal
from torchcompat.source.project import Project
from torchcompat.source.reading import read


def main():
    warnings.simplefilter("ignore")
    compiler = Helpers(list(BREAKS), Project([]), Journal(os.devnull, Project([]))).compiler
    standard = [path for path in Path(os.__file__).parent.rglob("*.py") if "site-packages" not in path.parts]
    torch = list(Path(importlib.util.find_spec("torch").origin).parent.rglob("*.py"))
    compiled = failed = 0
    for path in standard + torch:
        try:
            compiler.compile_tree(compiler.parse(path.read_bytes(), str(path)), str(path))
            list(Search(read(path), frozenset(BREAKS)).findings())
            compiled += 1
        except Exception as error:
            try:
                compile(path.read_bytes(), str(path), "exec", dont_inherit=True)
            except (SyntaxError, ValueError):
                continue
            failed += 1
            print(f"{path}: {error!r}")
    print(f"{compiled} files compiled and checked, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
