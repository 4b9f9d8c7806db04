import pytest
from packaging.requirements import Requirement

from torchcompat.cli import main


class Listed:
    def __init__(self, text):
        self.text = text
        lines = (line.partition(" #")[0].strip() for line in text.splitlines() if not line.startswith("#"))
        self.wanted = [str(Requirement(line)) for line in lines if line]

    def comments_on(self, name):
        return " ".join(line for line in self.text.splitlines() if line.startswith("#") and name in line)


@pytest.fixture
def listed(tmp_path, capsys):
    def listed(files, start="."):
        for name, text in {"README": "", **files}.items():
            (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        assert main(["requirements", str(tmp_path / start)]) == 0
        return Listed(capsys.readouterr().out)

    return listed
