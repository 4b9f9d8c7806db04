"""Code that worked before `fix` gives the same after it. Each program is fixed, and then run by plain Python."""

import pytest

from tests.fixing.support import fixed, needs_python_38
from tests.fixing.test_command import report_on
from torchcompat.cli import main
from torchcompat.versions import at_least

pytestmark = needs_python_38
needs_star_import = pytest.mark.skipif(
    at_least("torch", "1.7") and not at_least("torch", "1.8"), reason="torch 1.7's `__all__` has names that it lacks"
)

TORCH = "import torch\nimport torch.nn as nn\nimport torch.nn.functional as F\n"
PAIRS = "x, y = torch.tensor([1.0, 2.0], requires_grad=True), torch.zeros(2)\n"
UNREDUCED = "criterion = eval('nn.MSELoss(reduction=\"none\")')\n"


@pytest.fixture
def printed(tmp_path, zygote):
    def printed(code=None, written_for="1.0", **others):
        for name, text in others.items():
            (tmp_path / f"{name}.py").write_text(text)
        if code:
            fixed(tmp_path, code + "\n", written_for)
        done = zygote.python(tmp_path / "train.py", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return printed


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("class Cast:\n    def int(self): pass\n    x = np.int\nx = Cast.x", "int"),
        ("def outer():\n    class int: pass\n    return np.int\nx = outer()", "int"),
        ("async def int(): pass\nx = np.int", "int"),
        ("try: raise OSError\nexcept OSError as int: x = np.int", "int"),
        ("for int in (1,): x = np.int", "int"),
        ("from torch import int\nx = np.int", "int"),
        pytest.param("from torch import *\nx = np.int", "int", marks=needs_star_import),
        ("np.int = np.int32\nx = np.int", "int32"),
    ],
)
def test_a_builtin_is_not_written_where_it_may_mean_something_else(printed, code, expected):
    assert printed(f"import numpy as np\n{code}\nprint(type(x(2.5)).__name__)") == expected


@pytest.mark.parametrize(
    "code",
    [
        UNREDUCED + "loss = criterion(x, y)",
        "loss = nn.MSELoss(reduce=False)(x, y)",
        "loss = nn.MSELoss(True, False)(x, y)",
        "options = {'reduce': False}\nloss = nn.MSELoss(**options)(x, y)",
        "how = 'NONE'.lower()\nloss = F.l1_loss(x, y, reduction=how)",
        "loss = F.mse_loss(x, y, True, False)",
        "criterion = nn.MSELoss()\ncriterion.reduction = 'none'\nloss = criterion(x, y)",
        "if len(x):\n    loss = (x - y).abs()\nelse:\n    loss = F.l1_loss(x, y)",
        UNREDUCED + "loss = criterion(x, y)\nloss.backward(torch.ones(2))",
        UNREDUCED + "loss = criterion(x, y)\nloss.mean().backward()",
        UNREDUCED + "loss = criterion(x, y)\nif len(x) > 2:\n    loss.backward()",
    ],
)
def test_a_loss_that_may_be_unreduced_keeps_its_index(printed, code):
    assert printed(f"{TORCH}{PAIRS}{code}\nprint(float(loss.data[0]))", "0.3") == "1.0"


MINE = """
class Mine:
    def Scale(*_): return 'mine'
    tostring = __call__ = Scale
Scale = Mine().Scale
transforms = message = Mine()
def next(_): return 'hidden'
"""


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("if id:\n    import mine as T\nelse:\n    import torchvision.transforms as T\nprint(T.Scale(3))", "mine"),
        ("from mine import *\nprint(transforms.Scale(3))", "mine"),
        ("from mine import message\nprint(message.tostring())", "mine"),
        ("import numpy as np\nflag = eval('np.bool(1)')\nprint(isinstance(flag, (int, np.bool)))", "True"),
        (
            "import xml.etree.ElementTree\nclass Tree:\n    def getchildren(self): return 1\n"
            "print(Tree().getchildren())",
            "1",
        ),
        (
            "import torch\nfrom mine import *\nloader = torch.utils.data.DataLoader([7])\nbatches = iter(loader)\n"
            "print(batches.next().item())",
            "7",
        ),
        (
            "import torch\no = torch.optim.SGD([torch.zeros(1)], 0.1)\ndef f(StepLR):\n"
            "    return torch.optim.lr_scheduler.StepLR(o, StepLR).step_size\nprint(f(3))",
            "3",
        ),
        ("from numpy import *\nprint(int(2.5))", "2"),
        (
            f"{TORCH}if id:\n    mode = 'nearest'\nelse:\n    mode = 'bilinear'\n"
            "print(F.upsample(torch.ones(1, 1, 1, 1), None, 2, mode).sum().item())",
            "4.0",
        ),
    ],
)
def test_no_modern_edit_is_made_on_a_guess(printed, code, expected):
    assert printed(code, "0.3", mine=MINE) == expected


def test_a_line_of_a_report_does_not_vouch_for_every_call_on_it(tmp_path, monkeypatch, printed):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.py").write_text(
        "import torch, types\nbatches, mine = iter(torch.utils.data.DataLoader([7])), types.SimpleNamespace(next=int)\n"
        "print(len(torch.linspace(0, 1)), len(torch.linspace(0, 1, 5)), batches.next().item(), mine.next())\n"
    )
    main(["fix", *report_on(tmp_path / "train.py", ("linspace-steps", 3), ("loader-next", 3))])
    assert printed() == "100 5 7 0"


def test_a_new_import_runs_no_sooner_than_the_one_that_it_follows(printed):
    code = """
        import sys
        def f(optimizer):
            import torch
            return torch.optim.lr_scheduler.StepLR(optimizer, 1)
        import builtins
        plain, builtins.__import__ = __import__, lambda name, *rest: print(name) or plain(name, *rest)
        try:
            f(None)
        except (TypeError, AttributeError):
            builtins.__import__ = plain
    """
    assert printed(code).split()[:2] == ["torch", "torchcompat.lr_scheduler"]


@pytest.mark.skipif(not at_least("numpy", "2.0"), reason="numpy's own star import still has `product`")
def test_a_name_that_an_earlier_star_import_may_bring_is_not_overwritten(tmp_path, capsys, printed):
    (tmp_path / "train.py").write_text("from itertools import *\nfrom numpy import *\nprint(product('a', 'b'))\n")
    assert main(["fix", str(tmp_path)]) == 1 and "earlier star import" in capsys.readouterr().out
    assert "itertools.product" in printed()


@pytest.mark.parametrize("helper", ["helper.py", "helper/__init__.py"])
def test_no_new_name_reaches_a_file_that_imports_with_a_star(tmp_path, printed, helper):
    (tmp_path / "README.md").touch()
    (tmp_path / helper).parent.mkdir(exist_ok=True)
    (tmp_path / helper).write_text("def f(optimizer):\n    optimizer.zero_grad()\n")
    (tmp_path / "train.py").write_text(
        "import torch\nold = Old = 1\nfrom helper import *\nx = torch.ones(1, requires_grad=True)\nx.backward()\n"
        "f(torch.optim.SGD([x], 0.1))\nprint(old, Old, x.grad.item())\n"
    )
    main(["fix", str(tmp_path / helper), "--written-for", "1.0"])
    assert printed() == "1 1 0.0"


def test_an_exported_module_and_the_importers_names_stay_as_they_are(tmp_path, zygote):
    (tmp_path / "main.py").write_text("StepLR = 1\nfrom train import *\nprint(lrs.__name__, StepLR)\n")
    fixed(tmp_path, "import torch.optim.lr_scheduler as lrs\ndef f(o):\n    lrs.StepLR(o, 1)\n")
    assert zygote.python(tmp_path / "main.py", cwd=tmp_path).stdout == "torch.optim.lr_scheduler 1\n"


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
