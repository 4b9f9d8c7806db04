import pytest

from tests.dating.conftest import Repo
from torchcompat.errors import UsageError
from torchcompat.settings import resolve
from torchcompat.verify.stack import contents


def pins_for(script, also=(), written_for=None):
    libraries = contents.libraries_for(script, resolve(script, written_for), also)
    return {each.name: each.given or each.pin for each in libraries}


def test_only_what_the_project_uses_and_is_installed_from_an_index(tmp_path, monkeypatch):
    for name, origin in (("indexed", []), ("private", ["direct_url.json"])):
        folder = tmp_path / "site-packages" / f"{name}_library-1.0.dist-info"
        folder.mkdir(parents=True)
        (folder / "METADATA").write_text(f"Name: {name}-library\nVersion: 1.0\n")
        for file in ("top_level.txt", *origin):
            (folder / file).write_text(name)
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    contents._providers.cache_clear()
    project = tmp_path / "project"
    project.mkdir()
    (project / "requirements.txt").write_text("--index-url elsewhere\nPyYAML==5.1\ntensorflow==1.12.0\npytest==3.2\n")
    (project / "main.py").write_text("import os, numpy, yaml, own, indexed, private, unheard_of")
    (project / "own.py").write_text("")
    pins = pins_for(project / "main.py", ["Gym<0.18"])
    assert pins == {"torch": "", "numpy": "", "pillow": "", "pyyaml": "==5.1", "indexed-library": "", "gym": "Gym<0.18"}


@pytest.mark.parametrize(
    ("pin", "written_for", "expected"),
    [
        ("pillow==7.0.0", None, "==7.0.0"),  # though only torchvision imports it
        ("pillow==9.3.0", None, ""),  # a bot's
        ("pillow==9.3.0", "1.4", "==9.3.0"),
        ("torchvision==0.2.2.post3", None, "==0.2.2.post3"),
        ("torchvision==0.5.0", "1.7", ""),
    ],
)
def test_the_stack_has_the_pins_that_the_shims_follow(tmp_path, pin, written_for, expected):
    Repo(tmp_path).write({"main.py": "import torch, torchvision", "requirements.txt": pin}).commit("2020-02-01")
    assert pins_for(tmp_path / "main.py", written_for=written_for)[pin.partition("=")[0]] == expected


def test_only_names_and_versions_reach_the_installer():
    declared = {"--index-url=x": "", "a @ file:///x": "", "tqdm": "1 --pre", "SciPy": "1.2.0", "torch": "0.4.0"}
    wanted = contents.checked(contents.Wanted(*pair) for pair in declared.items())
    assert [each.name + each.pin for each in wanted] == ["torch", "numpy", "pillow", "scipy==1.2.0", "tqdm"]
    with pytest.raises(UsageError, match="--also -e x: that is no requirement"):
        contents.checked([], ["-e x"])
