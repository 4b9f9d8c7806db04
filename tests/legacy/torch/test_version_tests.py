"""The project reads the versions of its time, and nobody else does."""

import pytest
import torch
import torchvision

from tests.runtime.projects import printed, write
from torchcompat import context, versions
from torchcompat.legacy.torch import version_tests

TRUTH = f"{torch.__version__} {torchvision.__version__}"


@pytest.mark.parametrize(
    ("written_for", "pair"),
    [
        ("0.4", "0.4.1 0.2.1"),
        ("1.0", "1.0.1 0.2.1"),
        ("1.3", "1.3.1 0.4.2"),
        ("1.4", "1.4.0 0.5.0"),
        ("1.7.0", "1.7.0 0.8.1"),
        ("1.7", "1.7.1 0.8.2"),
        ("1.13", "1.13.1 0.14.1"),
        ("2.0", "2.0.1 0.15.2"),
        ("2.6", "2.6.0 0.21.0"),
    ],
)
def test_releases_come_in_their_pairs(written_for, pair, monkeypatch):
    monkeypatch.setattr(context.current.versions, "default", written_for)
    is_earlier = versions.release(written_for)[:2] < versions.installed("torch")[:2]
    assert f"{version_tests.of_torch} {version_tests.of_torchvision}" == (pair if is_earlier else TRUTH)


@pytest.mark.skipif(not versions.at_least("torch", "1.11"), reason="needs a later torch than the one that is read")
def test_it_compares_as_it_did(monkeypatch):
    monkeypatch.setattr(context.current.versions, "default", "1.10")
    assert version_tests.of_torch > "1.9"
    monkeypatch.setattr(context.current.versions, "default", "1.9")
    assert type(version_tests.of_torch) is str


def test_libraries_and_projects_of_unknown_age_read_the_truth(zygote, tmp_path):
    reader = "import torch, torchvision\nprint(torch.__version__, torchvision.__version__)\n"
    own = "import sys\nsys.path.append('site')\nimport library, numpy\n__version__ = '9'\nprint(numpy.__version__)\n"
    write(tmp_path, {"site/library.py": reader, "app/main.py": own + reader})
    truth = printed(zygote.python("app/main.py", cwd=tmp_path))
    assert printed(zygote.run("app/main.py", cwd=tmp_path)) == truth
    old = ["--written-for", "1.0"]
    assert printed(zygote.run(*old, "--without", "version-tests", "app/main.py", cwd=tmp_path)) == truth
    assert printed(zygote.run(*old, "app/main.py", cwd=tmp_path))[:2] == truth[:2]
