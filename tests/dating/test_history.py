import os
import shutil
import zipfile
from calendar import timegm

import pytest

from tests.dating.test_weighing import COMPILE, HABIT, NEEDS, UNKNOWN, silent
from torchcompat.settings import resolve

BODY = "".join(f"layer{number} = nn.Linear(2, 2)\n" for number in range(6))


@pytest.mark.parametrize(
    ("needs", "day", "span"),
    [
        ("", "2019-06-12", ("0", "1.1", "1.1")),
        ("", "2018-05-01", ("0", "0.4.0", "0.4.0")),
        ("", "2025-03-01", ("0", "2.6", None)),
        ("", "1980-01-01", ("0", None, None)),
        ("", "2090-01-01", ("0", None, None)),
        ("torch>=0.4.0", "2018-09-01", ("0.4.0", "0.4.1", "0.4.1")),
        ("torch>=1.0", "2018-10-20", ("1.0", "1.0", "1.0")),
        ("torch>=1.0", "2020-03-01", ("1.0", "1.4", "1.4")),
        ("torch>=1.0", "2021-07-01", ("1.0", "1.9", "1.9")),
        ("torch==1.0", "2025-01-01", ("1.0", "1.0", "1.0")),
        ("torch==2.2", "2019-06-12", ("0", "1.1", "1.1")),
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
    repo.write({NEEDS: "torch==1.0", "net.py": BODY}).commit("2019-02-01").write({"net.py": f"{BODY}mask.bool()"})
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
    assert repo.write({NEEDS: "torch>=0.4"}).commit("2020-03-01").as_a_clone().settings().span == ("0.4", "1.4", "1.4")


def test_the_first_release_is_not_called_a_range(repo):
    origin = repo.write({"main.py": f"import torch\n{BODY}"}).commit("2017-05-24").as_a_clone().settings().origin
    assert origin.startswith("written for torch 0.1: most of its code") and "or earlier" not in origin


def test_the_release_of_most_of_the_code_is_taken(repo):
    repo.write({"tensorflow/net.py": BODY.replace("nn", "tf") * 3, "main.py": ""}).commit("2018-02-01")
    repo.write({"main.py": "import torch\nimport net\n", "net.py": f"import torch\n{BODY}"}).commit("2019-06-11")
    repo.write({"net.py": f"import torch\n{BODY}x = x.contiguous()\n"}).commit("2020-04-12")
    for found in (repo.settings(), repo.settings(".")):
        assert found.origin.startswith("written for torch 1.1: most of its code was written under 1.1")
        assert "batchnorm-init" in found.shims and not found.undecided


def test_a_shim_whose_lines_kept_up_with_torch_stays_off(repo):
    repo.write({"net.py": BODY}).commit("2019-06-11").write({"net.py": f"{BODY}rate = right / total"})
    found = repo.commit("2020-09-01").settings()
    assert found.written_for == "1.1" and "batchnorm-init" in found.shims
    assert "integer-division" in found.undecided - found.shims
    assert "integer-division" in repo.write({"README.md": "Tested on PyTorch 1.0 and 1.3"}).settings().shims


@pytest.mark.parametrize(
    "edit",
    [
        {"net.py": f"# Licensed to you.\n{BODY}"},
        {"net.py": f"{BODY}print('done')\ntorch.load(path, weights_only=False)"},
        {"export.py": f"import torch\n{COMPILE}\n" + BODY.replace("layer", "part") * 2},
        {},
    ],
)
def test_a_late_commit_does_not_lose_the_date(repo, edit):
    before = repo.write({"net.py": BODY}).commit("2019-02-01").settings()
    repo.write(edit).git("update-index", "--chmod=+x", "main.py")
    (repo.folder / "main.py").chmod(0o755)
    assert repo.commit().settings().shims == before.shims


def test_a_download_is_dated_by_the_time_of_its_files(repo, tmp_path):
    repo.write({"net.py": BODY, "data.py": ""}).commit("2019-06-12").git(
        "archive", "-o", str(tmp_path / "a.zip"), "HEAD"
    )
    shutil.rmtree(repo.folder / ".git")
    with zipfile.ZipFile(str(tmp_path / "a.zip")) as archive:
        for member in archive.infolist():  # as `unzip` does
            os.utime(archive.extract(member, str(repo.folder)), (timegm(member.date_time),) * 2)
    assert repo.settings().span.likely == repo.commit().settings().span.likely == "1.1"
    shutil.rmtree(repo.folder / ".git")
    assert repo.write({"net.py": f"{BODY}print(1)"}).settings().written_for == "1.1"
    assert "mine.py is newer than the download" in repo.write({"mine.py": "import net"}).settings("mine.py").origin


def test_a_late_download_is_only_an_upper_bound(repo):
    found = repo.downloaded(2022, 5, 20).settings()
    assert found.written_for == "1.11" and "batchnorm-init" in found.undecided


def test_a_shallow_clone_does_not_date_the_code_by_its_last_commit(repo, tmp_path):
    repo.commit("2019-02-01").write({"README.md": "A fine model"}).commit("2021-07-01")
    repo.git("clone", "-q", "--depth=1", repo.folder.as_uri(), str(tmp_path / "shallow"))
    found = resolve(tmp_path / "shallow/main.py")
    assert "git fetch --unshallow" in found.origin and "last commit" not in found.origin
    assert found.span.likely is None and "integer-division" in found.undecided


def test_a_repository_that_git_refuses_is_not_one_without_history(repo, monkeypatch):
    repo.write({NEEDS: "torch>=1.0", "net.py": HABIT}).commit("2090-01-01").as_a_clone()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    found = repo.settings()
    assert "git cannot show its history" in found.origin and not silent(found)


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


def test_a_new_shell_script_keeps_the_date(repo):
    repo.write({"net.py": BODY}).commit("2019-06-12").write({"all.sh": "python main.py"})
    assert repo.settings("all.sh").written_for == "1.1"
