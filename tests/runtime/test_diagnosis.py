"""What `run` says after a failure: the cause, the place and one next step, or nothing."""

import re
import runpy
import sys

import pytest
import torch

from tests.runtime.projects import RUN, call, write
from torchcompat.cli.run import prepare
from torchcompat.runtime import journal
from torchcompat.runtime.diagnosis import diagnose
from torchcompat.source.project import Project
from torchcompat.versions import at_least

no_gpu = pytest.mark.skipif(torch.cuda.is_available(), reason="the project would hear of the real GPU")
since_1_7 = pytest.mark.skipif(not at_least("torch", "1.7"), reason="these breaks came by then")
ASKS = "torch.cuda.is_available()"
HALF = "index = torch.tensor([2])\ntorch.ones(3)[index / 2]"


@pytest.fixture
def advice(tmp_path, monkeypatch):
    """For the plan that `run` makes. The script runs in this process, since it fails alike without the shims."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(journal, "create", str)

    def advice(code, *flags):
        write(tmp_path, {"app/main.py": f"import torch\n{code}\n"})
        monkeypatch.syspath_prepend(tmp_path / "site-packages")
        plan, _ = prepare([*flags, "app/main.py"])
        with pytest.raises(Exception) as failure:
            runpy.run_path("app/main.py")
        project = Project(plan.roots)
        return diagnose(plan, project, journal.Journal("", project), failure.value)

    yield advice
    for name in ("boxes", "timm"):
        sys.modules.pop(name, None)


def test_a_known_error_gets_its_cause_its_place_and_one_step(run_old):
    run = run_old("import torch\nif torch.ones(2): pass")
    assert run.returncode == 1
    assert run.stderr.partition("is ambiguous\n\n")[2].splitlines()[:3] == [
        "torchcompat: the likely cause of the error at app/main.py:2 is ambiguous-truth: "
        "a tensor with several elements is used as a condition",
        "  Next: edit the code as `torchcompat explain ambiguous-truth` shows",
        "torchcompat: no shim took effect",
    ]


@since_1_7
@pytest.mark.parametrize(
    ("code", "flags", "step"),
    [
        (HALF, [], "add --written-for VERSION; code for a torch before 1.6 then gets the shim"),
        (HALF, ["--written-for", "1.0", "--without", "integer-division"], "add --with integer-division"),
        ("torch.tensor(1.0).data[0]", ["--written-for", "1.7"], "add --with scalar-index"),
    ],
)
def test_the_step_is_the_flag_that_this_run_lacked(advice, code, flags, step):
    assert advice(code, *flags)[-1] == f"Next: {step}"


@pytest.mark.parametrize(
    ("code", "flags"),
    [
        ("torch.tensor([1]).mean()", []),  # there is no arange
        ("torch.ones(3)[torch.ones(1)]", ["--written-for", "1.0"]),  # the shim for division was on
        ("torch.ones(3)[torch.ones(1)]", ["--written-for", "2.0"]),  # the code is later than that change
        (f"device = 'cuda' if {ASKS} else 'cpu'\nopen('absent')", ["--cpu"]),
        (f"if not {ASKS}:\n    assert 1 > 2", ["--cpu"]),
        ("assert torch.ones(1).is_cuda", ["--cpu"]),
    ],
)
def test_no_advice_without_evidence(advice, code, flags):
    assert advice(code, *flags) == []


@no_gpu
@pytest.mark.parametrize(
    ("code", "flags", "flag"),
    [
        ("torch.ones(1).cuda()", [], "cpu"),
        (f"assert {ASKS}", [], "as-gpu"),
        (f"use_gpu = {ASKS}\nif not use_gpu: raise Exception('no')", ["--cpu"], "as-gpu"),
        (f"if {ASKS}: pass\nelse: raise NotImplementedError", ["--cpu"], "as-gpu"),
        ("torch.cuda.get_device_properties(0)", ["--cpu"], "as-gpu"),
    ],
)
def test_the_flag_for_a_missing_gpu(advice, code, flags, flag):
    assert advice(code, *flags)[-1] == f"Next: add --{flag}"


@no_gpu
@pytest.mark.slow
def test_an_exit_for_want_of_a_gpu_is_explained_too(tmp_path):
    write(tmp_path, {"main.py": f"import sys, torch\nif not {ASKS}:\n    sys.exit(1)\n"})
    said = call([*RUN, "--cpu", "main.py"], tmp_path).stderr
    assert "stopped at main.py:3 because it sees no GPU\n  Next: add --as-gpu\n" in said


@since_1_7
def test_a_shim_that_does_not_reach_a_package_names_it(advice, tmp_path):
    write(tmp_path, {"site-packages/boxes.py": "def pick(x, index):\n    return x[index / 2]"})
    said = advice("import boxes\nboxes.pick(torch.ones(3), torch.tensor([2]))", "--written-for", "1.0")
    assert re.fullmatch(r".* at app/main.py:3 is integer-division: .*", said[0])
    assert said[-1] == "Next: add --root boxes, so that the shim reaches that package"


@pytest.mark.parametrize(
    ("code", "written_for", "is_blamed"),
    [
        ("timm.make()", "1.4", True),
        ("from timm import gone", "1.4", True),
        ("timm.gone", "1.4", True),
        ("timm.read()", "1.4", False),
        ("1 / 0", "1.4", False),
        ("timm.make()", "2.6", False),
    ],
)
def test_a_framework_that_is_too_new_leads_to_setup(advice, tmp_path, code, written_for, is_blamed):
    library = "def make(): raise KeyError('model')\ndef read(): open('absent')"
    write(tmp_path / "site-packages", {"timm/__init__.py": library, "timm-1.0.12.dist-info/METADATA": ""})
    assert advice(f"import timm\n{code}", "--written-for", written_for) == is_blamed * [
        "the error at app/main.py:3 comes from timm 1.0.12, which is much later than the project",
        "Next: `torchcompat setup` installs the release of the project's time",
    ]
