import json

import pytest

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.dating import timeline
from torchcompat.runtime import journal
from torchcompat.runtime.planning import Options, make_plan
from torchcompat.scope import files_in_scope
from torchcompat.verify.stack.releases import stack_for
from torchcompat.versions import release

NEEDS, README = "requirements.txt", "README.md"
BOOL, COMPILE, HABIT = "mask = mask.bool()", "net = torch.compile(net)", "x = Variable(x)"
OLD_LOADER = "from torch._C import _set_worker_signal_handlers, \\\n    _update_worker_pids"
UNKNOWN = "can't tell"


def silent(settings):
    return {name for name in settings.shims if BREAKS[name].kind is Kind.SILENT}


@pytest.mark.parametrize(
    ("files", "origin"),
    [
        ({NEEDS: "six\ntorch==0.4.1", README: "PyTorch_0.4.0"}, '0.4.1 (requirements.txt:2): "torch==0.4.1"'),
        ({NEEDS: "torch==1.7.1", README: "torch 1.0"}, '"torch==1.7.1", though README.md:1 says "torch 1.0"'),
        ({"setup.py": "'torch==1.1'", "Dockerfile": "RUN pip install torch==1.2"}, "1.1 (setup.py:1)"),
        ({"tox.ini": "[torchcompat]\nwritten-for = 1.2", NEEDS: "torch==1.0"}, "1.2 (tox.ini:2)"),
        ({NEEDS: "torch>=1.0", README: "PyTorch 1.4"}, "torch 1.4 (README.md:1)"),
        ({NEEDS: "torch>=1.7", README: "PyTorch 0.4"}, "torch 1.7 or later: requirements.txt:1"),
        ({NEEDS: "torch>=1.0\ntorchvision==0.5.0"}, 'torch 1.4 (requirements.txt:2): "torchvision==0.5.0"'),
        ({NEEDS: "torch==1.5\ntorchvision==0.5.0"}, "torch 1.5 ("),
        ({NEEDS: "torchvision==0.2.1", README: "PyTorch 1.4"}, "torch 1.4 (README.md:1)"),
        ({NEEDS: "torch==1.1", "net.py": BOOL}, '"torch==1.1" but `.bool()` at net.py:1 needs 1.2'),
        ({NEEDS: "torch<2"}, "torch 1.13 or earlier"),
        ({NEEDS: "torch>=1.0,<2"}, "torch 1.0 to 1.13:"),
        ({NEEDS: "torch>=1.0,<1.3"}, "torch 1.0, the lower end of 1.0 to 1.2"),
        ({README: "PyTorch 0.4\nconda install pytorch=0.4.1"}, "torch 0.4.1 (README.md:2)"),
        ({README: "PyTorch 0.4", "net.py": "F.interpolate(x)"}, "torch 0.4.1 (README.md:1)"),
        ({README: "PyTorch 1.0 or 1.1"}, "torch 1.0 to 1.1:"),
        ({NEEDS: "torch==1.1", "net.py": "import transformers"}, "torch 1.1 ("),
        ({NEEDS: "torch==1.0.1\nnumpy==1.22"}, "torch 1.0.1 ("),
        ({NEEDS: "torch==1.0", README: "PyTorch 1.4", "net.py": BOOL}, "torch 1.4 (README.md:1)"),
        ({NEEDS: "torch>=1.0", "net.py": HABIT}, "torch 1.0: requirements.txt:1"),
        ({NEEDS: "torch>=1.0", "net.py": f"{HABIT}\n{BOOL}"}, "torch 1.2: "),
        ({NEEDS: "torch>=1.0", "net.py": OLD_LOADER}, "`_update_worker_pids` at net.py:2 is from 1.0 or earlier"),
        ({NEEDS: "torch==2.2", "net.py": OLD_LOADER}, "torch 1.0 or earlier: "),
        ({NEEDS: "torch==2.2", "leftover.py": OLD_LOADER}, "torch 2.2 ("),
        ({NEEDS: "torch==2.2", "net.py": "try:\n    import torch._six\nexcept ImportError: pass"}, "torch 2.2 ("),
        ({NEEDS: "torch==1.4", "net.py": "x.cuda(async=True)"}, "torch 1.4 ("),
        ({"net.py": "x.cuda(async=True).item()"}, "torch 0.4 to 1.0: "),
        ({"net.py": "from a import b", "a/b.py": "from . import c", "a/c.py": OLD_LOADER}, "torch 1.0 or earlier"),
        ({NEEDS: "torch<1.1", "net.py": "init.constant_(Variable(x, volatile=True))"}, "torch 0.3 to 1.0"),
        ({"net.py": "Variable(x, volatile=True)"}, "torch 0.3 or earlier"),
        (
            {"net.py": "import torch\nVariable(x, volatile=True)\ninit.constant_(w, 0)"},
            "it mixes releases, as `volatile=True` at net.py:2 is from 0.3 or earlier but `init.constant_` at net.py:3",
        ),
    ],
)
def test_evidence(repo, files, origin):
    assert origin in repo.write(files).settings().origin


@pytest.mark.parametrize(
    "files",
    [
        {},
        {README: "Thanks to a detector in PyTorch 1.0.\n\n| PyTorch | 1.2 s |"},
        {NEEDS: "torch>=1.0"},
        {NEEDS: "torch>=2.0"},
        {NEEDS: "torch>=1.0,<3"},
        {NEEDS: "torch>=1.0", "net.py": BOOL},
        {NEEDS: "torch>=1.0", "leftover.py": f"{HABIT}\n{OLD_LOADER}"},
        {NEEDS: "torch>=1.0", "net.py": f"{HABIT}\n{COMPILE}"},
        {NEEDS: "torch>=1.0\nnumpy>=1.24", "net.py": HABIT},
        {NEEDS: "torch>=1.13", "net.py": HABIT},
        {NEEDS: "torch==1.0", "net.py": COMPILE},
        {NEEDS: "torch==1.0", "net.py": "def f(size: int | None): pass"},
        {NEEDS: "torch==1.0", "net.py": "from accelerate import Accelerator"},
        {README: "PyTorch 1.0", "net.py": BOOL},
        {README: "PyTorch 1.0", "net.py": f"try:\n    for x in y:\n        {BOOL}\nexcept KeyboardInterrupt: pass"},
        {NEEDS: "torch==1.0", "net.py": "b = torch.matmul(w, a[2:, :])\nc = 1\ne = a + b.T"},
        {"net.py": HABIT},
        {"net.py": "Variable(x, volatile=True).item()"},
    ],
)
def test_nothing_silent_without_a_sign_of_age(repo, files):
    found = repo.write(files).settings()
    assert (found.written_for, silent(found)) == (None, set())


@pytest.mark.parametrize(
    "source",
    [
        "x = torch.functional.split(y)  # not torch.compile\n'''import timm'''\nmodel_list[int(i)]",
        "for row in dict[key]: list[int(row)] = torch.funcs",
        "class OneCycleLR: pass\nplan = OneCycleLR()",
        "def load(path, weights_only=False): pass\nload(path, weights_only=True)",
        "from lightning import strike",
        "b = torch.ones(2)\nb = b.numpy()\nc = torch.ones(2).numpy()\nprint(b.T, c.T)",
        f"if torch.__version__ >= '1.2':\n    {BOOL}",
        f"if torch.__version__ < '1.2':\n    pass\nelse:\n    {BOOL}",
        "try:\n    from torch.utils.tensorboard import SummaryWriter\nexcept ImportError:\n    pass",
    ],
)
def test_what_only_looks_later_leaves_a_pin_alone(repo, source):
    assert repo.write({NEEDS: "torch==1.0", "net.py": source, "lightning.py": ""}).settings().written_for == "1.0"


def test_a_claim_that_the_code_has_outgrown_gives_no_behaviour_that_could_not_run_it(repo):
    found = repo.write({README: "PyTorch 1.0", "net.py": BOOL}).commit("2019-11-01").settings()
    assert silent(found) & {"batchnorm-init", "integer-division"} == {"integer-division"}
    assert "`.bool()` at net.py:1 needs 1.2" in found.origin


def test_a_notebook_names_its_version_where_it_installs_it(repo):
    cells = [{"cell_type": "code", "source": text} for text in ("# torch==0.4.1", "!pip install -q six torch==1.2.0")]
    repo.write({NEEDS: "torch==1.0", "demo.ipynb": json.dumps({"nbformat": 4, "cells": cells})})
    assert repo.settings("demo.ipynb").origin.startswith("written for torch 1.2.0 (demo.ipynb:cell 2:1)")
    assert repo.settings().written_for == "1.0"


def test_one_new_line_in_old_code_is_no_all_clear(repo):
    found = repo.write({NEEDS: "torch==1.0", "net.py": "torch.load(path, weights_only=False)"}).settings()
    assert {"batchnorm-init", "integer-division"} <= found.undecided


def test_each_project_of_a_repository_is_dated_by_itself(repo):
    repo.write({README: "Needs torch 2.16", "net.py": COMPILE, f"old/{NEEDS}": "torch==1.0.1", "old/main.py": ""})
    assert repo.settings("old/main.py").origin == 'written for torch 1.0.1 (old/requirements.txt:1): "torch==1.0.1"'
    scopes = dict(files_in_scope([str(repo.write({README: ""}).folder)], None))
    assert "integer-division" in scopes[repo.folder / "old/main.py"].ids - scopes[repo.folder / "net.py"].ids


def test_what_splits_the_span_is_named_up_front(repo, monkeypatch, capsys):
    monkeypatch.setattr(journal, "create", str)
    source = "import torch\nplan = torch.optim.lr_scheduler.StepLR(optimizer, 2)\nplan.step()\noptimizer.zero_grad()"
    make_plan(repo.write({README: "PyTorch 1.0 or 1.1", "net.py": source}).folder / "main.py", Options())
    printed = capsys.readouterr().err
    assert "scheduler-numbering (" in printed
    assert "zero-grad" not in printed


def test_every_release_has_its_day():
    assert {release(version)[:2] for version in timeline.CAME_OUT} == {release(one)[:2] for one in timeline.RELEASES}
    assert list(timeline.CAME_OUT.values()) == sorted(timeline.CAME_OUT.values())


def test_each_compiled_torchvision_has_its_torch():
    for torch in timeline.RELEASES[timeline.position("1.1") : timeline.position("2.9")]:
        assert timeline.torch_of_torchvision(stack_for(torch).exact("torchvision")[2:]) == torch
    assert [timeline.torch_of_torchvision(version) for version in ("0.2.2", "0.99", "1.4")] == [None] * 3


@pytest.mark.parametrize(("pin", "is_on"), [("0.5.0", False), ("0.2.1", True)])
def test_a_compiled_torchvision_is_as_stale_as_its_torch(repo, pin, is_on):
    repo.write({NEEDS: f"torch==1.4.0\ntorchvision=={pin}", "net.py": "import torch\ntorch.cuda.amp.GradScaler()"})
    found = repo.commit("2021-02-11").settings()
    assert (found.written_for, "torchvision-random-flips" in found.shims) == ("1.7", is_on)
