import os
import subprocess
import sys

import pytest

import torchcompat
from torchcompat.errors import UsageError
from torchcompat.source.project import Project, find_named_root, find_root, python_files


@pytest.fixture
def make(tmp_path):
    def make(*names):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).touch()
        return tmp_path / names[0]

    return make


@pytest.mark.parametrize(
    ("files", "root"),
    [
        (["repo/a/b/main.py", "repo/.git/HEAD", "repo/a/README.md", "README.md"], "repo"),
        (["repo/sub/main.py", "repo/.git/HEAD", "repo/sub/.git"], "repo/sub"),
        (["zip/a/b/main.py", "zip/ReadMe.txt", "zip/a/requirements.txt"], "zip"),
        (["zip/a/main.py", "zip/setup.py"], "zip"),
        (["loose/a/main.py"], "loose/a"),
        (["logs/a/main.py", "logs/readme.log", "logs/readme.sh", "logs/requirements.log"], "logs/a"),
        *((["zip/a/main.py", f"zip/{name}"], "zip") for name in ("README", "README.zh-CN.md", "requirements-dev.txt")),
        (["all/a/src/main.py", "all/README.md", *(f"all/{name}/README.md" for name in "abc")], "all/a"),
        (["all/net-master/main.py", "all/README.md"], "all/net-master"),
        (["repo/train/code/main.py", "repo/README.md", "repo/train/README.md", "repo/test/README.md"], "repo"),
        (["repo/a/main.py", "repo/README.md", "repo/LICENSE", *(f"repo/{name}/README.md" for name in "abc")], "repo"),
        (["far/1/2/3/4/5/main.py", "far/README.md"], "far/1/2/3/4/5"),
        (["home/code/main.py", "home/.git/HEAD", "home/README.md", "README.md"], "home/code"),
        (["repo/venv/lib/site-packages/tool/main.py", "repo/.git/HEAD"], "repo/venv/lib/site-packages/tool"),
    ],
)
def test_root(make, tmp_path, monkeypatch, files, root):
    monkeypatch.setenv("USERPROFILE" if os.name == "nt" else "HOME", str(tmp_path / "home"))
    script = make(*files)
    assert find_root(script) == find_root(script.parent) == tmp_path / root


def test_a_shared_folder_is_no_root(make, tmp_path):
    script = make("tmp/mine/main.py", "tmp/README")
    (tmp_path / "tmp").chmod(0o1777)
    assert find_root(script) == script.parent


def test_contains_leaves_out_environments(make, tmp_path):
    make("repo/v/pyvenv.cfg", "repo/c/conda-meta/history", "repo/torch/_torch_docs.py")
    project = Project([str(tmp_path / "repo")])
    inside = ["repo/main.py", "repo/env/world.py", "repo/backends/torch/ops.py"]
    outside = ["repo2/a.py", "repo/v/bin/tool.py", "repo/c/lib/os.py", "repo/x/site-packages/a.py", "repo/torch/nn.py"]
    assert [name for name in inside + outside if project.contains(str(tmp_path / name))] == inside
    assert not project.contains("<string>")


def test_a_root_inside_an_environment_counts(make, tmp_path):
    make("repo/v/pyvenv.cfg")
    project = Project([str(tmp_path / "repo"), str(tmp_path / "repo/v/site-packages/old")])
    assert project.contains(str(tmp_path / "repo/v/site-packages/old/a.py"))
    assert not project.contains(str(tmp_path / "repo/v/site-packages/other/a.py"))


def test_our_own_package_never_counts():
    checkout = os.path.dirname(os.path.dirname(torchcompat.__file__))
    assert not Project([checkout]).contains(torchcompat.__file__)


def test_contains_through_links(make, tmp_path):
    make("repo/main.py", "sibling/a.py", "site-packages/lib/a.py")
    for link, target in (("alias", "repo"), ("repo/shared", "sibling"), ("repo/lib", "site-packages/lib")):
        (tmp_path / link).symlink_to(tmp_path / target)
    (tmp_path / "repo/a.py").symlink_to(tmp_path / "site-packages/lib/a.py")
    project = Project([str(tmp_path / "alias")])
    names = ["alias/main.py", "repo/main.py", "repo/shared/a.py", "repo/lib/a.py", "sibling/a.py", "repo/a.py"]
    assert [project.contains(str(tmp_path / name)) for name in names] == [True, True, True, False, False, False]


@pytest.mark.parametrize("order", [1, -1])
def test_a_root_that_is_one_module_leaves_out_its_neighbours(make, order):
    module = make("site-packages/tool.py", "site-packages/other.py")
    project = Project([str(module)])
    files = [module, module.with_name("other.py")][::order]
    assert [file for file in files if project.contains(str(file))] == [module]


def test_named_root_imports_nothing(make, tmp_path, monkeypatch):
    make("old_pack/inner/__init__.py", "old_pack/__init__.py", "old_module.py")
    monkeypatch.syspath_prepend(str(tmp_path))
    assert find_named_root("old-pack") == tmp_path / "old_pack"
    assert find_named_root("old_pack.inner") == tmp_path / "old_pack/inner"
    assert find_named_root(str(tmp_path)) == tmp_path
    assert Project([str(find_named_root("old_module"))]).contains(str(tmp_path / "old_module.py"))
    assert "old_pack" not in sys.modules


@pytest.mark.parametrize("name", ["no_such_package", "no/such/folder", "", "sys", "torch", "json.nothing"])
def test_wrong_named_root(name):
    with pytest.raises(UsageError, match="--root"):
        find_named_root(name)


def test_python_files(make, tmp_path):
    make("repo/a.py", "repo/b/c.py", "repo/b/skip.py", "repo/out/d.py", "repo/v/pyvenv.cfg", "repo/v/e.py", "far/f.py")
    repo = tmp_path / "repo"
    (repo / ".gitignore").write_text("out/\nskip.py\n")
    (repo / "link").symlink_to(tmp_path / "far")
    (repo / "link.py").symlink_to(tmp_path / "far/f.py")
    subprocess.run(["git", "init", "-q", str(repo)], check=True)
    assert list(python_files([repo, repo / "a.py"])) == [repo / "a.py", repo / "b/c.py"]
    assert list(python_files([repo / "b"])) == [repo / "b/c.py"]
    assert list(python_files([tmp_path])) == [tmp_path / "far/f.py", repo / "a.py", repo / "b/c.py"]
    assert list(python_files([repo / "out", repo / "b/skip.py"])) == [repo / "out/d.py", repo / "b/skip.py"]
