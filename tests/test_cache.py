import os

import pytest

from torchcompat.cache import Cache

CODE = compile("1", "a.py", "eval")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TORCHCOMPAT_CACHE", str(tmp_path))
    Cache("tag").store("a.py", b"1", CODE)
    return tmp_path / "code"


def test_code_comes_back_only_for_the_same_file_source_and_rewrites(folder):
    assert Cache("tag").load("a.py", b"1") == CODE
    others = [("tag", "b.py", b"1"), ("tag", "a.py", b"2"), ("other", "a.py", b"1")]
    assert [Cache(tag).load(path, source) for tag, path, source in others] == [None] * 3


def test_a_damaged_entry_is_passed_over(folder):
    (entry,) = folder.iterdir()
    entry.write_bytes(entry.read_bytes()[:-1])
    assert Cache("tag").load("a.py", b"1") is None


def test_old_entries_are_removed(folder):
    (entry,) = folder.iterdir()
    os.utime(entry, (0, 0))
    Cache("tag").store("b.py", b"1", CODE)
    assert [path == entry for path in folder.iterdir()] == [False]


def test_a_folder_that_cannot_be_made_is_no_error(tmp_path, monkeypatch):
    (tmp_path / "code").write_text("")
    monkeypatch.setenv("TORCHCOMPAT_CACHE", str(tmp_path))
    Cache("tag").store("a.py", b"1", CODE)
    assert Cache("tag").load("a.py", b"1") is None


def test_the_users_own_old_files_stay(folder):
    own = [folder / name for name in ("train.py", "0123456789abcdef")]
    for path in own:
        path.write_text("kept")
        os.utime(path, (0, 0))
    Cache("tag").store("b.py", b"1", CODE)
    assert [path.read_text() for path in own] == ["kept", "kept"]
