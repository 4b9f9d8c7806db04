"""Code that worked before `fix` gives the same after it."""

import subprocess
import sys

import pytest

from tests.fixing.support import fixed, needs_python_38
from tests.fixing.test_command import report_on
from tests.zygote import CHECKOUT
from torchcompat.catalog import BREAKS
from torchcompat.cli import main
from torchcompat.fixing.imports import ASK_FOR_THE_VERSION

pytestmark = needs_python_38

TORCH = "import torch\nimport torch.nn as nn\nimport torch.nn.functional as F\n"
XML = "import xml.etree.ElementTree\n"


@pytest.mark.parametrize(
    "hiding",
    [
        "class Cast:\n    def int(self): pass\n",
        "def outer():\n    class int: pass\n",
        "async def int(): pass\n",
        "try: pass\nexcept OSError as int: pass\n",
        "for int in (): pass\n",
        "from torch import int\n",
        "from torch import *\n",
        "np.int = np.int32\n",
    ],
)
def test_a_builtin_is_not_written_where_it_may_mean_something_else(tmp_path, hiding):
    assert fixed(tmp_path, f"import numpy as np\n{hiding}x = np.int\n").endswith("\nx = np.int\n")


@pytest.mark.parametrize(
    "code",
    [
        "loss = criterion(x, y)",
        "loss = nn.MSELoss(reduce=False)(x, y)",
        "loss = nn.MSELoss(True, False)(x, y)",
        "loss = nn.MSELoss(**options)(x, y)",
        "loss = F.cross_entropy(x, y, reduction=how)",
        "loss = F.mse_loss(x, y, True, False)",
        "criterion = nn.MSELoss()\ncriterion.reduction = 'none'\nloss = criterion(x, y)",
        "if each:\n    loss = (x - y).abs()\nelse:\n    loss = F.l1_loss(x, y)",
        "loss = criterion(x, y)\nloss.backward(weights)",
        "loss = criterion(x, y)\nloss.mean().backward()",
        "loss = criterion(x, y)\nif training:\n    loss.backward()",
    ],
)
def test_a_loss_that_may_be_unreduced_keeps_its_index(tmp_path, code):
    assert ".item()" not in fixed(tmp_path, f"{TORCH}{code}\nfirst = loss.data[0]\n", "0.3")


@pytest.mark.parametrize(
    ("code", "kept"),
    [
        ("if a:\n    import mine as T\nelse:\n    import torchvision.transforms as T\nT.Scale(3)", "T.Scale(3)"),
        ("from common import *\ntransforms.Scale(3)", "transforms.Scale(3)"),
        ("import numpy as np\nisinstance(x, (int, np.bool))", "np.bool"),
        ("message.tostring()", ".tostring()"),
        (XML + "class Tree:\n    def getchildren(self): pass\ntree.getchildren()", ".getchildren()"),
        ("from utility import *\nbatches = iter(loader)\nbatches.next()", ".next()"),
        ("import torch\ndef f(StepLR):\n    torch.optim.lr_scheduler.StepLR(o, 1)", "lr_scheduler).StepLR(o, 1)"),
        ("from numpy import *\nint(2.5)", "import *\nint(2.5)"),
    ],
)
def test_no_modern_edit_is_made_on_a_guess(tmp_path, code, kept):
    assert kept in fixed(tmp_path, code + "\n")


def test_a_mode_that_may_be_nearest_gets_no_align_corners(tmp_path):
    code = "if fast:\n    mode = 'nearest'\nelse:\n    mode = 'bilinear'\nF.upsample(x, None, 2, mode)\n"
    assert "align_corners" not in fixed(tmp_path, TORCH + code, "0.3")


def test_a_line_of_a_report_does_not_vouch_for_every_call_on_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = tmp_path / "train.py"
    script.write_text("import torch\na = torch.linspace(0, 1), torch.linspace(0, 1, 5), batches.next(), mine.next()\n")
    main(["fix", *report_on(script, ("linspace-steps", 2), ("loader-next", 2))])
    assert "(0, 1, steps=100)" in script.read_text()
    assert ".linspace(0, 1, 5), old(batches).next(), old(mine).next()" in script.read_text()


def test_a_new_import_runs_no_sooner_than_the_one_that_it_follows(tmp_path):
    top = "import os\nos.environ['OMP_NUM_THREADS'] = '1'\ndef f():\n    import torch  # slow\n"
    assert fixed(tmp_path, top + "    torch.optim.lr_scheduler.StepLR(o, 1)\n") == (
        top + "    from torchcompat.lr_scheduler import StepLR\n    StepLR(o, 1)\n"
    )


def test_a_name_that_an_earlier_star_import_may_bring_is_not_overwritten(tmp_path, capsys):
    code = "from itertools import *\nfrom numpy import *\nproduct('ab', 'cd')\n"
    (tmp_path / "train.py").write_text(code)
    assert main(["fix", str(tmp_path)]) == 1 and "earlier star import" in capsys.readouterr().out
    assert (tmp_path / "train.py").read_text() == code


@pytest.mark.parametrize("helper", ["helper.py", "helper/__init__.py"])
def test_no_new_name_reaches_a_file_that_imports_with_a_star(tmp_path, helper):
    (tmp_path / "README.md").touch()
    (tmp_path / helper).parent.mkdir(exist_ok=True)
    (tmp_path / helper).write_text("def f():\n    o.zero_grad()\n")
    (tmp_path / "main.py").write_text("old = Old = 1\nfrom helper import *\nprint(old, Old)\n")
    main(["fix", str(tmp_path / helper), "--written-for", "1.0"])
    assert "zero-grad" in (tmp_path / helper).read_text()
    code = f"import sys; sys.path.append({str(CHECKOUT)!r}); import main"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=str(tmp_path)).split() == [b"1", b"1"]


def test_an_exported_module_and_the_importers_names_stay_as_they_are(tmp_path):
    (tmp_path / "main.py").write_text("from train import *\nlrs.OneCycleLR, StepLR\n")
    text = fixed(tmp_path, "import torch.optim.lr_scheduler as lrs\nlrs.StepLR(o, 1)\n")
    assert text.startswith("import torch.optim.lr_scheduler as lrs\n") and text.endswith("_old(lrs).StepLR(o, 1)\n")


@pytest.mark.parametrize(("written_for", "share"), [("0.3", 1.5), ("0.4", 1.0)])
def test_what_was_a_fraction_in_old_torch_is_not_truncated(tmp_path, zygote, written_for, share):
    code = """
        import torch
        steps = torch.arange(0, 3)
        column = steps.unsqueeze(1)
        doubled = column * 2
        doubled += 1
        print((doubled / 4).view(-1).tolist(), float(torch.LongTensor([1, 2]).sum() / 2))
    """
    assert "integer-division" in fixed(tmp_path, code, written_for)
    done = zygote.python(tmp_path / "train.py", cwd=tmp_path)
    assert done.stdout == f"[0.25, 0.75, 1.25] {share}\n", done.stderr


def test_every_shim_that_asks_for_the_version_is_told_it():
    legacy = CHECKOUT / "torchcompat" / "legacy"
    asking = [path for path in legacy.rglob("*.py") if "versions.written_for" in path.read_text("utf-8")]
    told = {rule.use.partition(":")[0] for name in ASK_FOR_THE_VERSION for rule in BREAKS[name].rules}
    assert {".".join(path.relative_to(CHECKOUT).with_suffix("").parts) for path in asking} <= told
