"""`torchcompat.old`, on every torch: Python 3.7 runs what `fix` writes, though it cannot run `fix`."""

import subprocess
import sys

import pytest

from tests.runtime.projects import call, printed, write
from tests.zygote import CHECKOUT
from torchcompat import versions
from torchcompat.catalog import BREAKS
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


def test_other_objects_are_as_they_were(zygote, tmp_path):
    script = """
        from torchcompat.old import Old

        class Window:
            def view(self, size):
                return size

        old = Old("view-strides", "integer-division")
        print(old(Window()).view(3), old(len)("ab"), old.itruediv(1, 2))
    """
    write(tmp_path, {"main.py": script})
    assert printed(zygote.python("main.py", cwd=tmp_path)) == ["3 2 0.5"]


@pytest.mark.parametrize("shim", ["no-such-shim", "ambiguous-truth"])
def test_an_id_that_cannot_be_kept_is_refused(shim):
    with pytest.raises(ValueError, match=shim):
        Old(shim)


def test_it_imports_no_library_itself():
    code = "import sys; from torchcompat.old import Old; Old('zero-grad', 'batchnorm-init', 'scipy-misc', 'numpy-load')"
    code += "; assert not {'torch', 'numpy', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=str(CHECKOUT), check=True)


@pytest.mark.parametrize("flags", [None, ["--written-for", "1.0"]], ids=["python", "run"])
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


def test_a_kept_function_reaches_a_spawned_worker(tmp_path):
    script = """
import multiprocessing, random
from torchcompat.old import Old

if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(pool.apply(Old("random-sample-set")(random).sample, ({7}, 1)))
"""
    write(tmp_path, {"main.py": script})
    assert printed(call([sys.executable, "main.py"], tmp_path)) == ["[7]"]


def test_each_root_has_its_own_version(tmp_path):
    ask = "from torchcompat import context\nprint(context.written_for())\n"
    start = """
        import sys
        from pathlib import Path
        from torchcompat.runtime import planning
        from torchcompat.runtime.launching import dispatch

        plan = planning.make_plan(Path("app/main.py"), planning.Options("1.4", ["app/library"]))
        dispatch.run(dispatch.Mode.PYTHON, ["app/main.py"], plan._replace(root_versions={plan.roots[1]: "0.4"}))
    """
    write(tmp_path, {"start.py": start, "app/main.py": f"{ask}import library", "app/library/__init__.py": ask})
    assert printed(call([sys.executable, "start.py"], tmp_path)) == ["1.4", "0.4"]


def test_a_module_that_asks_for_the_version_has_a_record_that_says_so():
    told = {rule.use.partition(":")[0] for record in BREAKS.values() if record.reads_version for rule in record.rules}
    files = (path for path in (CHECKOUT / "torchcompat/legacy").rglob("[!_]*.py"))
    asking = [path for path in files if "context.written_for()" in path.read_text("utf-8")]
    names = [".".join(path.relative_to(CHECKOUT).with_suffix("").parts) for path in asking]
    assert names
    assert [name for name in names if not {name, name.rpartition(".")[0]} & told] == []  # a stand-in may be a package
