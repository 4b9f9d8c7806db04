"""Old libraries go back in time with the project, and current ones stay as they are."""

import json
import sys

import pytest

from tests.runtime.projects import RUN, call, printed, write
from torchcompat import old_libraries, versions
from torchcompat.cli import main

HALVING = "import torch\ndef half():\n    return (torch.tensor([3]) / 2).tolist()\n"
PROBING = "try:\n    import torch_scatter, torch_sparse\nexcept ImportError:\n    torch_scatter = None\n"
LAYER = "import torch\ndef layer():\n    return torch.nn.Linear(1, 1)\n"
SETTINGS = "[torchcompat]\nwritten-for = 1.2\n"
HAS_TRUE_DIVISION = versions.at_least("torch", "1.7")


def install(folder, name, version, text="", wheel="", requires=""):
    info = f"{name}-{version}.dist-info"
    files = {f"{name}/__init__.py": text, f"{info}/RECORD": f"{name}/__init__.py,,", f"{info}/WHEEL": wheel}
    write(folder / "site-packages", {**files, f"{info}/METADATA": f"Requires-Dist: {requires}"})


@pytest.mark.parametrize(
    ("name", "version", "wheel", "pin", "is_old"),
    [
        ("timm", "0.1.14", "", "", True),
        ("timm", "0.9.12", "", "", False),
        ("timm", "0.9.12", "", "timm==0.9.12", False),
        ("timm", "9.0", "Generator: bdist_wheel (0.33.1)", "", False),
        ("layers", "1.0", "", "layers==1.0", True),
        ("layers", "2.0", "", "layers==1.0", False),
        ("layers", "1.0", "Generator: bdist_wheel (0.33.1)", "", True),
        ("layers", "1.0", "Generator: bdist_wheel (0.43.0)", "", False),
        ("tqdm", "4.0", "Generator: bdist_wheel (0.33.1)", "tqdm==4.0", False),
    ],
)
def test_which_are_old(tmp_path, monkeypatch, name, version, wheel, pin, is_old):
    install(tmp_path, name, version, wheel=wheel)
    install(tmp_path, "mmcv", "0.2.0")  # which is not imported
    write(tmp_path / "project", {"main.py": f"import os, {name}.inner as x", "requirements.txt": pin})
    monkeypatch.syspath_prepend(str(tmp_path / "site-packages"))
    found = old_libraries.find(tmp_path / "project", tmp_path / "project", "1.2")
    assert list(map(str, found.old)) == [f"{name} {version}"] * is_old
    assert not old_libraries.find(tmp_path / "project", tmp_path / "project", "1.2", [name]).old


@pytest.fixture
def project(tmp_path, monkeypatch):
    install(tmp_path, "timm", "0.1.14", HALVING, requires="kornia")
    install(tmp_path, "kornia", "0.1.4", HALVING + "import torch_scatter, torch_sparse\n")
    install(tmp_path, "transformers", "4.47.1", HALVING + PROBING + LAYER)
    monkeypatch.syspath_prepend(str(tmp_path / "site-packages"))
    script = """
        import timm
        kornia = __import__("kornia")
        import transformers
        transformers.layer()
        print(timm.half(), kornia.half(), transformers.half(), transformers.torch_scatter)
        try:
            kornia.torch_sparse.spmm()
        except NotImplementedError as error:
            print(error)
    """
    write(tmp_path / "project", {"main.py": script, "setup.cfg": SETTINGS, "requirements.txt": "transformers==2.0"})
    return tmp_path / "project"


EXPECTED = [
    f"[1] [1] {[1.5] if HAS_TRUE_DIVISION else [1]} None",
    "torch_sparse.spmm is compiled code; build torch_sparse against this torch to call it",
]


def test_run(project):
    run = call([*RUN, "main.py"], project, [project.parent / "site-packages"])
    assert printed(run) == EXPECTED
    assert "; shimmed with it: timm 0.1.14, kornia 0.1.4\n" in run.stderr
    assert 'transformers 4.47.1 may crash or give other results, since requirements.txt:1 says "trans' in run.stderr
    assert ("without the shims (see --root): transformers\n" in run.stderr) == versions.at_least("torch", "2.0")


@pytest.mark.slow
def test_the_settings_add_roots_and_keep_libraries_current(project):
    script = "import timm, transformers\nprint(timm.half(), transformers.half())"
    write(project, {"main.py": script, "setup.cfg": SETTINGS + "roots = transformers\ncurrent = timm"})
    run = call([*RUN, "main.py"], project, [project.parent / "site-packages"])
    assert printed(run) == [f"{[1.5] if HAS_TRUE_DIVISION else [1]} [1]"]


def test_a_root_that_is_not_there_is_named_with_its_place(project, capsys):
    write(project, {"setup.cfg": SETTINGS + "roots = nowhere"})
    assert main(["check", str(project)]) == 2
    assert "setup.cfg:3: nowhere: there is no such folder" in capsys.readouterr().err


def test_check(project, capsys):
    assert main(["check", str(project), "--format", "json"]) == 1
    findings = json.loads(capsys.readouterr().out)["findings"]
    found = {each["path"].replace("\\", "/").split("/")[-2] for each in findings if each["id"] == "integer-division"}
    assert found == {"timm", "kornia"}


@pytest.mark.skipif(sys.version_info < (3, 8), reason="fix needs Python 3.8")
@pytest.mark.slow
def test_fix(project):
    assert main(["fix", str(project)]) == 0
    fixed = (project / "main.py").read_text()
    assert 'libraries=["timm==0.1.14", "kornia==0.1.4"]' in fixed
    assert printed(call([sys.executable, "main.py"], project, [project.parent / "site-packages"])) == EXPECTED
    assert (main(["fix", str(project)]), (project / "main.py").read_text()) == (0, fixed)
