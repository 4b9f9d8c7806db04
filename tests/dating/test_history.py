import os

import pytest

from tests.dating.test_weighing import COMPILE, HABIT, NEEDS, UNKNOWN, silent

BODY = "".join(f"layer{number} = nn.Linear(2, 2)\n" for number in range(6))


@pytest.mark.parametrize(
    ("needs", "day", "span"),
    [
        ("", "2019-06-12", ("0", "1.1", None)),
        ("", "2018-05-01", ("0", "0.4.0", None)),
        ("", "1980-01-01", ("0", None, None)),
        ("", "2090-01-01", ("0", None, None)),
        ("torch>=0.4.0", "2018-09-01", ("0.4.0", "0.4.1", "0.4.0")),
        ("torch>=1.0", "2018-10-20", ("1.0", "1.0", "1.0")),
        ("torch>=1.0", "2020-03-01", ("1.0", "1.4", "1.0")),
        ("torch>=1.0", "2021-07-01", ("1.0", "1.9", None)),
        ("torch==1.0", "2025-01-01", ("1.0", "1.0", "1.0")),
        ("torch==2.2", "2019-06-12", ("0", "1.1", None)),
    ],
)
def test_the_last_commit_is_an_upper_bound(repo, needs, day, span):
    assert repo.write({NEEDS: needs}).commit(day).settings().span == span


def test_only_python_files_count_and_a_bot_s_pins_do_not(repo):
    repo.commit("2019-02-01").write({NEEDS: "Pillow==9.0"}).commit("2022-02-01")
    found = repo.settings()
    assert found.origin.endswith("1.0 or earlier: the last commit to its Python files is of 2019-02-01")
    assert {"integer-division", "pillow-resize-filter"} <= found.shims


def test_an_amended_commit_counts_from_the_amendment(repo):
    repo.commit("2019-02-01").write({"net.py": BODY}).git("commit", "-qa", "--amend", "--no-edit")
    assert "integer-division" not in repo.settings().shims


@pytest.mark.parametrize(
    ("edit", "start", "is_old"),
    [
        ({"net.py": f"{BODY}print(layer0)"}, "main.py", True),
        ({"net.py": BODY.replace("\n", "\r\n")}, "main.py", True),
        ({"net.py": BODY.replace("nn.", "old(nn).")}, "main.py", True),
        ({"net.py": f"{BODY}torch.load(path, weights_only=False).bool()"}, "main.py", True),
        ({"mine.py": "print(image / 255)"}, "main.py", True),
        ({"mine.py": "print(image / 255)"}, "mine.py", False),
        ({"mine.py": "print(image / 255)"}, ".", False),
        ({"net.py": "print(image / 255)"}, "main.py", False),
        ({"net.py": BODY + COMPILE}, "main.py", False),
    ],
)
def test_the_date_speaks_only_for_committed_code(repo, edit, start, is_old):
    found = repo.write({"net.py": BODY}).commit("2019-02-01").write(edit).settings(start)
    assert "integer-division" in (found.shims if is_old else found.undecided)


def test_only_a_committed_repair_counts_against_a_pin(repo):
    repo.write({NEEDS: "torch==1.0", "other.py": BODY}).commit("2019-02-01").write({"other.py": f"{BODY}mask.bool()"})
    assert repo.settings().written_for == "1.0"
    assert repo.commit("2019-09-01").settings().written_for == "1.2"


def test_git_init_in_an_unpacked_zip_changes_nothing(repo):
    unpacked = repo.write({NEEDS: "torch>=1.0", "net.py": HABIT}).settings()
    repo.git("init", "-q")
    assert repo.settings() == unpacked
    assert repo.commit("2026-01-01").settings().shims == unpacked.shims


def test_a_habit_does_not_outweigh_the_history_of_a_clone(repo):
    found = repo.write({NEEDS: "torch>=1.0", "net.py": HABIT}).commit("2090-01-01").as_a_clone().settings()
    assert UNKNOWN in found.origin
    assert not silent(found)


def test_a_lower_bound_from_long_before_the_first_commit_is_no_guess(repo):
    assert repo.write({NEEDS: "torch>=0.4"}).commit("2020-03-01").as_a_clone().settings().span == ("0.4", "1.4", None)


def tripwire(path, mark):
    path.write_text(f"#!/bin/sh\necho $0 >> '{mark}'\ncat\n")
    path.chmod(0o755)
    return str(path)


def test_no_program_that_the_repository_names_is_run(repo, tmp_path):
    repo.write({"net.py": BODY, ".gitattributes": "* filter=x diff=x"}).commit("2019-02-01")
    mark = tmp_path / "ran"
    program = tripwire(tmp_path / "program", mark)
    # A partial clone that lacks the file's old text, and would fetch it.
    blob = repo.git("rev-parse", "HEAD:main.py").strip()
    (repo.folder / ".git/objects" / blob[:2] / blob[2:]).unlink()
    keys = (
        "core.fsmonitor core.pager filter.x.clean filter.x.smudge diff.x.textconv gpg.program remote.origin.uploadpack"
    )
    others = {"log.showSignature": "true", "remote.origin.url": str(tmp_path), "remote.origin.promisor": "true"}
    for key, value in {**dict.fromkeys(keys.split(), program), **others}.items():
        repo.git("config", key, value)
    repo.write({"net.py": BODY.replace("layer0", "layer9")})
    assert "main.py is newer than the last commit" in repo.settings().origin
    assert not mark.exists()


def test_a_git_in_the_repository_is_not_run(repo, tmp_path, monkeypatch):
    repo.commit("2019-02-01")
    tripwire(repo.folder / "git", tmp_path / "ran")
    monkeypatch.chdir(repo.folder)
    monkeypatch.setenv("PATH", os.pathsep.join([".", "", str(repo.folder), os.environ["PATH"]]))
    assert repo.settings().written_for == "1.0"
    monkeypatch.setenv("PATH", ".")
    assert UNKNOWN in repo.settings().origin
    assert not (tmp_path / "ran").exists()
