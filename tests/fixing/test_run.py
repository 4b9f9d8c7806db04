"""`torchcompat fix --run`: the edits, the verdict and its exit code, and the user's files."""

import os
import sys
from textwrap import dedent

import pytest

from tests.fixing.support import needs_python_38
from tests.runtime.projects import call, printed, write
from tests.verify import forked
from tests.verify.test_command import project  # noqa: F401 - a fixture
from torchcompat.cli import main
from torchcompat.verify.isolation import processes
from torchcompat.verify.isolation import workspace as workspaces
from torchcompat.versions import at_least

pytestmark = [needs_python_38, pytest.mark.skipif(not at_least("torch", "1.7"), reason="`/` broke by then")]
slow = pytest.mark.slow

PROGRAM = """
import os, shutil, sys, time, torch
from boxes import half
net = torch.nn.Linear(3, 1)
def train(steps=3, scale=1):
    optimizer = torch.optim.SGD(net.parameters(), 0.1)
    for _ in range(steps):
        net(torch.ones(2, 3) * half(torch.tensor(3)) * scale).sum().backward()
        optimizer.step()
"""
BOXES = "def half(size):\n    return size / 2\n"  # which only a run shows to be a tensor
UNEDITABLE = 'eval("torch.tensor(3) / 2").item()'  # 1, and 1.5 under plain Python


@pytest.fixture
def fix(zygote, project, monkeypatch, capsys):  # noqa: F811
    monkeypatch.setattr(processes, "run", forked.starter(zygote))

    def fix(source, *words):
        write(project, {"main.py": PROGRAM + dedent(source), "boxes.py": BOXES, "requirements.txt": "torch==1.4.0"})
        code = main(["fix", "--unprotected", *(words or ["--run", "main.py"])])
        return code, capsys.readouterr().out

    return fix


def text(name):
    with open(name) as file:
        return file.read()


@pytest.mark.parametrize("is_copied", [False, pytest.param(True, marks=slow)])
def test_it_edits_what_the_run_met_and_nothing_that_the_script_writes_is_kept(fix, monkeypatch, is_copied):
    if is_copied:
        monkeypatch.setattr(workspaces, "_CANDIDATES", {})
    with open("model.pt", "w") as file:
        file.write("precious")
    source = """
        assert sys.argv[1:] == ["--steps", "9", "--diff"] and open("model.pt").read() == "precious"
        began = time.time()
        train()
        print("took %.5f" % (time.time() - began), net.weight.sum().item())
        torch.save(net.state_dict(), "model.pt")
        shutil.copytree(".", "../code"), os.remove("requirements.txt")
    """
    code, said = fix(source, "--run", "main.py", "--steps", "9", "--diff")
    assert code == 0, said
    assert "The same: the fixed code under plain Python agrees with the original under the shims, over 3 steps" in said
    assert "old.truediv(size, 2)" in text("boxes.py") and text("model.pt") == "precious"
    assert set(os.listdir()) == {
        ".torchcompat-backup",
        "boxes.py",
        "main.py",
        "model.pt",
        "requirements.txt",
        "setup.cfg",
    }
    (backup,) = (name for name in os.listdir(".torchcompat-backup") if name != ".gitignore")
    assert text(f".torchcompat-backup/{backup}/boxes.py") == BOXES


def test_a_script_that_fails_under_the_shims_is_not_edited(fix):
    code, said = fix("train()\nif torch.ones(2): pass")
    assert code == 1 and said.startswith("Nothing was edited: under the shims the script crashed with RuntimeError")
    assert said.endswith("Next: edit the code as `torchcompat explain ambiguous-truth` shows\n")
    assert text("boxes.py") == BOXES and "setup.cfg" not in os.listdir()


@pytest.mark.parametrize(
    ("source", "code", "verdict"),
    [
        (f"train(scale={UNEDITABLE})", 1, "Different: under plain Python the fixed code diverges at step 1"),
        *(
            pytest.param(*values, marks=slow)
            for values in [
                (f"train(scale=1 + 2e-5 * {UNEDITABLE})", 1, "the fixed code diverges at step 1"),
                (f"train()\nprint('score', {UNEDITABLE})", 1, "Original: score 1\n  Fixed:    score 1.5"),
                (f"train()\nrange({UNEDITABLE})", 1, "the fixed code crashed with TypeError"),
                (f"train(int(2 * {UNEDITABLE}))", 1, "the fixed code runs for another length"),
                ("train(scale=int.from_bytes(os.urandom(3), 'big'))", 1, "Not shown: the original does not repeat"),
                ("os.system('echo no result')", 1, "Not shown: the script called no module"),
                ("print('size', half(torch.tensor(3)).item())", 0, "Compared: 1 printed line."),
                (f"train()\n{UNEDITABLE}", 3, "Next: make the manual fixes above"),
                ("net.cuda()\ntrain()", 3, "The same: the fixed code with --cpu and no other shim"),
                ("assert torch.cuda.is_available()\ntrain()", 3, "with --as-gpu and no other shim"),
            ]
        ),
    ],
)
def test_the_verdict_and_its_exit_code(fix, source, code, verdict):
    outcome = fix(source)
    assert outcome[0] == code and verdict in outcome[1], outcome[1]


@slow
def test_a_file_outside_the_paths_is_named_and_left_alone(fix):
    code, said = fix("train()", "main.py", "--run", "--steps", "2", "main.py")
    assert code == 1 and "boxes.py: not edited, though a shim acted in it" in said and text("boxes.py") == BOXES


@slow
def test_with_diff_it_prints_the_patch_and_changes_nothing(fix):
    code, said = fix("train()", "--diff", "--run", "main.py")
    assert code == 0 and said.startswith("--- a/boxes.py") and "Not tested" not in said and text("boxes.py") == BOXES


@slow
def test_an_old_library_is_shimmed_by_the_fixed_code_alone(fix, project, monkeypatch):  # noqa: F811
    site = project.parent / "site-packages"
    write(site, {"timm/__init__.py": BOXES, "timm-0.1.14.dist-info/RECORD": "timm/__init__.py,,"})
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    code, said = fix("import timm\ntrain(scale=timm.half(torch.tensor(3)))")
    assert code == 0 and 'libraries=["timm==0.1.14"]' in text("main.py"), said


@slow
@pytest.mark.skipif(os.name != "posix", reason="it needs a shell")
def test_a_shell_script_and_then_real_plain_python(project, capsys):  # noqa: F811
    files = {
        "tools/main.py": "import numpy, boxes\nprint('size', boxes.size())",
        "go.sh": "PYTHONPATH=. python tools/main.py",
    }
    write(
        project, {**files, "boxes.py": "import numpy\nsize = lambda: numpy.int(3.5)", "requirements.txt": "torch==1.4"}
    )
    assert main(["fix", "--unprotected", "--run", "go.sh"]) == 0, capsys.readouterr().out
    assert printed(call([sys.executable, "tools/main.py"], project, [project])) == ["size 3"]


@pytest.mark.parametrize(
    "words", ["--run", "--run absent.py", "absent --run main.py", "--report r --run main.py", "--steps 3"]
)
def test_wrong_usage_runs_and_edits_nothing(fix, words):
    assert fix("", *words.split()) == (2, "") and text("boxes.py") == BOXES
