"""No build loses a file of the user's."""

import pytest

from tests.runtime.projects import write
from torchcompat.extensions.keeping import keeping_generated, keeping_library


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


def test_generated_files_come_back_after_an_interruption_or_a_kill(tmp_path):
    killed = {"b.pyx": "", "b.c": "edited since", "b.c.torchcompat": "edited b"}
    write(tmp_path, {"a.pyx": "", "a.cpp": "edited a", **killed})
    with pytest.raises(KeyboardInterrupt), keeping_generated(tmp_path):
        write(tmp_path, {"a.cpp": "new", "b.c": "new"})
        raise KeyboardInterrupt
    kept = {"a.cpp": "edited a", "b.c": "edited b", "b.c.orig": "edited since"}
    assert contents(tmp_path) == {"a.pyx": "", "b.pyx": "", **kept}


def test_only_a_library_that_we_did_not_build_is_kept(tmp_path):
    file, last = tmp_path / "a.so", tmp_path / "work/last"
    write(tmp_path, {"a.so": "shipped", "a.so.orig": "older"})
    with pytest.raises(RuntimeError), keeping_library(file, last):
        raise RuntimeError
    assert contents(tmp_path) == {"a.so": "shipped", "a.so.orig": "older"}
    for text in ("first", "again"):
        with keeping_library(file, last):
            file.write_text(text)
    assert contents(tmp_path) == {"a.so": "again", "a.so.orig": "older", "a.so.1.orig": "shipped"}
