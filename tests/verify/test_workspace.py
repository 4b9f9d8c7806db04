from pathlib import Path

import pytest

from torchcompat.errors import UsageError
from torchcompat.verify.workspace import MOST_BYTES, Workspace


@pytest.fixture
def root(tmp_path, monkeypatch):
    root = tmp_path.resolve() / "project"
    (root / "data").mkdir(parents=True)
    (root / "data" / "best.pt").write_text("old")
    monkeypatch.chdir(root)
    return root


def test_every_way_into_the_project_leads_into_the_copy(root):
    (root / "latest").symlink_to(root / "data")
    (root / "config.yaml").write_text(f"{root}/data/best.pt\n{root}2\n/other{root}")
    workspace = Workspace(root, [])
    with workspace.open():
        copy = workspace.renew()
        configured, *others = (copy / "config.yaml").read_text().splitlines()
        assert others == [f"{root}2", f"/other{root}"]
        argument = workspace.translate(f"--save={root}/data/best.pt").partition("=")[2]
        for path in ("data/best.pt", "latest/best.pt", "../project/data/best.pt", configured, argument):
            (copy / path).write_text("new")
        assert (workspace.renew() / "data/best.pt").read_text() == "old"
    assert (root / "data/best.pt").read_text() == "old"
    assert not workspace.scratch.exists()


def test_what_is_linked_or_outside_is_written_as_usual_and_survives(root):
    (root.parent / "results").mkdir()
    workspace = Workspace(root, ["data"])
    with workspace.open():
        copy = workspace.renew()
        for path in ("data/new", "../results/new"):
            (copy / path).write_text("new")
    assert [Path(path).read_text() for path in ("data/new", "../results/new", "data/best.pt")] == ["new", "new", "old"]


def test_a_package_that_is_installed_in_place_is_found(root, monkeypatch):
    (root / "src").mkdir()
    monkeypatch.setattr("sys.path", ["", str(root / "src"), str(root.parent)])
    assert Workspace(root, []).installed_folders == [str(root / "src")]


def test_large_data_must_be_linked(root):
    with open(root / "data" / "large", "wb") as file:
        file.truncate(MOST_BYTES + 1)  # a hole, which takes no room
    with pytest.raises(UsageError, match=r"more than 1 GB.*`--link data`"):
        Workspace(root, [])
    Workspace(root, ["data"])
