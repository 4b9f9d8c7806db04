import subprocess
import sys

import pytest
import torch

from tests.zygote import CHECKOUT
from torchcompat import versions


@pytest.mark.parametrize(
    ("version", "numbers"),
    [
        ("1.0.1.post2", (1, 0, 1)),
        ("1.1.0a0+5860fa5", (1, 1, 0)),
        ("2.13.0+cpu", (2, 13, 0)),
        ("2.17.0.dev20261220+cu132", (2, 17, 0)),
        ("1.13.0a0+gitUnknown", (1, 13, 0)),
        ("0.4", (0, 4, 0)),
    ],
)
def test_release_of_a_version(version, numbers):
    assert versions.release(version) == numbers


def test_words_are_no_version():
    with pytest.raises(ValueError, match="'latest' is not a version"):
        versions.release("latest")


def test_metadata_and_the_imported_module_agree():
    script = "import sys; from torchcompat import versions; print(versions.installed('torch'), 'torch' in sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=str(CHECKOUT), text=True)
    assert printed == f"{versions.release(str(torch.__version__))} False\n"


def test_a_source_build_is_known_without_metadata(tmp_path, monkeypatch):
    (tmp_path / "built_in_place.py").write_text("__version__ = '3.1.0a0+abc'")
    monkeypatch.syspath_prepend(tmp_path)
    assert versions.installed("built_in_place") is None
    __import__("built_in_place")
    assert versions.installed("built_in_place") == (3, 1, 0)


def test_a_bare_environment_is_read_without_importlib_metadata(tmp_path, monkeypatch):
    (tmp_path / "Some_Thing-1.2.post1.dist-info").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "importlib_metadata", None)
    assert versions.installed("some-thing") == (1, 2, 0)
    assert versions.installed("thing") is None
