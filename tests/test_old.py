"""`torchcompat.old`, on every torch: Python 3.7 runs what `fix` writes, though it cannot run `fix`."""

import subprocess
import sys

import pytest

from tests.zygote import CHECKOUT
from torchcompat import versions
from torchcompat.old import Old

FIXED = """
import torch
import torch.nn.functional as F
from torch import div
from torch.optim import lr_scheduler
from torchcompat.old import Old

old = Old("batchnorm-init", "grid-corners", "integer-division", "mask-subtraction", "scheduler-numbering", "zero-grad")
Old("batchnorm-init", "torch-six")

from torch._six import int_classes

whole = torch.tensor([7, -7])
print(old.truediv(whole, 2).tolist(), old(whole).div(2).tolist(), old(div)(whole, 2).tolist(), old.truediv(7, 2))
print(old(torch.Tensor).div(whole, 2).tolist(), old.sub(1, whole > 0).tolist(), old.add(whole, 1).tolist(), int_classes)
print(old(F).grid_sample(torch.ones(1, 1, 2, 2), torch.ones(1, 1, 1, 2)).item())
torch.manual_seed(0)
norm = torch.nn.BatchNorm1d(1)
torch.manual_seed(0)
print(norm.weight.item() == torch.rand(1).item())
optimizer = torch.optim.SGD(norm.parameters(), lr=1.0)
norm.weight.sum().backward()
old(optimizer).zero_grad()
print(norm.weight.grad.tolist(), getattr(old(lr_scheduler), "StepLR")(optimizer, 1).last_epoch)
print(old(lr_scheduler).__dict__["StepLR"](optimizer, 1).last_epoch)
"""
PRINTED = "[3, -3] [3, -3] [3, -3] 3.5\n[3, -3] [0, 1] [8, -6] <class 'int'>\n1.0\nTrue\n[0.0] -1\n-1\n"


@pytest.mark.parametrize("flags", [None, [], ["--written-for", "1.0"]], ids=["python", "run", "run as 1.0"])
def test_fixed_code_gets_each_old_behaviour_once(zygote, tmp_path, flags):
    script = tmp_path / "fixed.py"
    script.write_text(FIXED)
    done = zygote.python(script, cwd=tmp_path) if flags is None else zygote.run(*flags, script, cwd=tmp_path)
    assert done.stdout == PRINTED, done.stderr


def test_other_objects_are_as_they_were():
    class Window:
        def view(self, size):
            return size

    old = Old("view-strides", "integer-division")
    assert old(Window()).view(3) == 3 and old(len)("ab") == 2 and old.itruediv(1, 2) == 0.5


@pytest.mark.parametrize("shim", ["no-such-shim", "ambiguous-truth"])
def test_an_id_that_cannot_be_kept_is_refused(shim):
    with pytest.raises(ValueError, match=shim):
        Old(shim)


def test_it_imports_no_library_itself():
    code = "import sys; from torchcompat.old import Old; Old('zero-grad', 'batchnorm-init', 'scipy-misc', 'numpy-load')"
    code += "; assert not {'torch', 'numpy', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=str(CHECKOUT), check=True)


@pytest.mark.parametrize("flags", [None, ["--written-for", "0.2"]], ids=["python", "run"])
def test_each_object_has_its_own_version(flags, zygote, tmp_path):
    start = "import torch\nfrom torchcompat.old import Old\n"
    make = "Old('version-tests', 'reduction-number', written_for={!r})".format
    use = "x = torch.ones(1); {0}.iadd(x[0], 1); print({0}(torch).__version__, x.item())\n".format
    (tmp_path / "first.py").write_text(f"{start}old = {make('0.3.1')}\n{use('old')}")
    (tmp_path / "main.py").write_text(
        f"import first\n{start}a, b = {make('0.4.1')}, {make('0.3.0')}\n{use('a')}{use('b')}"
    )
    done = zygote.python("main.py", cwd=tmp_path) if flags is None else zygote.run(*flags, "main.py", cwd=tmp_path)
    assert done.stdout.split()[1::2] == ["1.0", "2.0", "1.0"], done.stderr
    assert done.stdout.split()[::2] == ["0.3.1", "0.4.1", "0.3.0"] or not versions.at_least("torch", "1.1")
