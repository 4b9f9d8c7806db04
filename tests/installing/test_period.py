import os
import subprocess

from tests.runtime.projects import write
from torchcompat.installing.period import Period
from torchcompat.source.code import Code


def commit(folder, day, files):
    write(folder, files)
    stamps = {f"GIT_{who}_DATE": f"{day}T12:00:00Z" for who in ("AUTHOR", "COMMITTER")}
    git = ["git", "-C", str(folder), "-c", "user.name=a", "-c", "user.email=a@example.org"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "work"]):
        subprocess.run([*git, *words], env={**os.environ, **stamps}, check=True)


def test_a_library_is_as_late_as_its_last_import_within_the_time_of_the_torch(tmp_path):
    commit(tmp_path, "2020-08-10", {"main.py": "import torch, nltk, net, late\n" + "x = torch.ones(1)\n" * 9})
    commit(tmp_path, "2021-04-12", {"net.py": "from timm import layers"})
    commit(tmp_path, "2023-01-01", {"late.py": "import timm"})
    period = Period(Code(tmp_path, None, tmp_path), "1.6")
    assert [period.day_of((name,)) for name in ("nltk", "timm")] == ["2020-08-10", "2021-04-12"]
    assert [period.is_long_past(day) for day in ("2023-03-01", "2024-01-01")] == [False, True]


def test_with_no_history_it_is_as_late_as_the_torch_was_the_newest(tmp_path):
    write(tmp_path, {"main.py": "import nltk"})
    period = Period(Code(tmp_path, None, tmp_path), "1.6")
    assert (period.day_of(("nltk",)), period.is_long_past("2030-01-01")) == ("2020-10-27", False)
