import json
import os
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


def check_saving(root, spellings):
    (root / "paths.json").write_text(json.dumps(spellings, ensure_ascii=False), "utf-8")
    workspace = Workspace(root, [])
    with workspace.open():
        copy = workspace.renew()
        for path in [*json.loads((copy / "paths.json").read_text("utf-8")), *map(workspace.translate, spellings)]:
            Path(path).expanduser().write_text(path)
            assert (copy / "data/best.pt").read_text() == path
    assert (root / "data/best.pt").read_text() == "old"


def test_each_spelling_of_a_full_path_leads_into_the_copy(root, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(root.parent))
    best = root / "data/best.pt"
    spellings = [str(best), best.as_posix(), "~/project/data/best.pt", f"{root.parent}//project/data/best.pt"]
    check_saving(root, spellings + [str(best).upper()] * (os.name == "nt"))


def test_a_full_path_through_a_link_leads_into_the_copy(root):
    for name, target in [("Zoë's work", root), ("checkpoints", root / "data"), ("disk", root.parent)]:
        (root.parent / name).symlink_to(target)
    ways = ["Zoë's work/data", "checkpoints", "disk/project/data"]
    check_saving(root, [f"{root.parent}/{way}/best.pt" for way in ways])


def test_other_text_is_copied_as_it_is(root):
    (root.parent / "project two").mkdir()
    text = f"{root} two/x {root}-old {root.parent} http://host{root.as_posix()} (a)/2 ~/\0 \r\n".encode() + b"/caf\xe9"
    (root / "notes.txt").write_bytes(text)
    workspace = Workspace(root, [])
    with workspace.open():
        assert (workspace.renew() / "notes.txt").read_bytes() == text


def test_each_path_of_a_line_is_found(root):
    (root / "demo.sh").write_text(f"ls {root} {root.parent} {root}/new")
    workspace = Workspace(root, [])
    with workspace.open():
        copy = workspace.renew()
        assert (copy / "demo.sh").read_text() == f"ls {copy.as_posix()} {root.parent} {copy.as_posix()}/new"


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
