"""The requirement that `fix` names is the one that this installation came from."""

import json

import pytest

from tests.dating.conftest import Repo
from torchcompat.fixing import pinning


@pytest.fixture
def requirement(tmp_path, monkeypatch):
    def requirement(origin):
        metadata = tmp_path / "site" / "torchcompat_legacy-0.3.0.dist-info"
        metadata.mkdir(parents=True)
        (metadata / "direct_url.json").write_text(json.dumps(origin))
        monkeypatch.syspath_prepend(metadata.parent)
        return pinning.requirement()

    return requirement


def test_an_installation_from_git(requirement):
    origin = {"url": "https://example.org/t.git", "vcs_info": {"vcs": "git", "commit_id": "abc123"}}
    assert requirement(origin) == "torchcompat-legacy @ git+https://example.org/t.git@abc123"


def test_an_installation_from_an_archive(requirement, tmp_path):
    url = (tmp_path / "t.whl").as_uri()
    assert requirement({"url": url, "archive_info": {}}) == f"torchcompat-legacy @ {url}"


@pytest.mark.parametrize(
    ("remote", "url"),
    [
        ("https://me:token@example.org/t.git", "https://example.org/t.git"),
        ("git@example.org:me/t.git", "ssh://git@example.org/me/t.git"),
        ("../elsewhere", None),
    ],
)
def test_an_installation_from_a_clone(requirement, tmp_path, remote, url):
    clone = tmp_path / "my clone"
    clone.mkdir()
    repo = Repo(clone)
    repo.write({"README.md": ""}).commit()
    repo.git("config", "remote.origin.url", remote)
    expected = f"torchcompat-legacy @ git+{url or clone.as_uri()}@{repo.git('rev-parse', 'HEAD').strip()}"
    assert requirement({"url": clone.as_uri(), "dir_info": {}}) == expected
