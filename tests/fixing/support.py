import sys
from textwrap import dedent

import pytest

from torchcompat.cli import main

needs_python_38 = pytest.mark.skipif(sys.version_info < (3, 8), reason="fix needs Python 3.8")


def fixed(folder, text, written_for="1.0"):
    """What `fix` makes of a file; a second `fix` must leave that as it is."""
    path = folder / "train.py"
    path.write_bytes(text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode())
    main(["fix", str(path), "--written-for", written_for])
    first = path.read_bytes()
    main(["fix", str(path), "--written-for", written_for])
    assert path.read_bytes() == first
    return first if isinstance(text, bytes) else first.decode()
