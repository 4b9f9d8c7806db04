import os
import subprocess
from calendar import timegm

import pytest

from torchcompat.settings import resolve


class Repo:
    def __init__(self, folder):
        self.folder = folder

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(exist_ok=True, parents=True)
            (self.folder / name).write_bytes(text.encode())
        return self

    def git(self, *arguments, **variables):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, **variables}
        return subprocess.check_output(["git", *identity, *arguments], cwd=str(self.folder), env=environment, text=True)

    def commit(self, day=None):
        dates = dict.fromkeys(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"], f"{day}T12:00:00Z") if day else {}
        if not (self.folder / ".git").exists():
            self.git("init", "-q")
        self.git("add", "-A")
        self.git("commit", "-qm", "Change", **dates)
        return self

    def downloaded(self, *day):
        for path in self.folder.rglob("*"):
            os.utime(str(path), (timegm((*day, 12, 0, 0)),) * 2)
        return self

    def as_a_clone(self):
        self.git("update-ref", "refs/remotes/origin/main", "HEAD")
        return self

    def settings(self, start="main.py"):
        return resolve(self.folder / start)


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo").write(
        {"README.md": "A model", "main.py": "import torch\nimport net\n", "net.py": ""}
    )
