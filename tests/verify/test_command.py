"""Whole verdicts. The reference is this Python too; matrix/trial has real old ones."""

import json
import os
import pickle
import re
import sys
import tempfile
from textwrap import dedent

import pytest

from tests.verify import forked
from torchcompat.cli import main
from torchcompat.verify.isolation import processes
from torchcompat.verify.runs import Runner
from torchcompat.versions import NEWEST_TORCH, at_least

pytestmark = pytest.mark.slow

FLAGS = ["--reference", sys.executable, "--written-for", NEWEST_TORCH, "--unprotected"]
PROGRAM = """
import os, random, sys, time, torch
from torch import nn
TODAY = '"random-range"' in os.environ["TORCHCOMPAT_PLAN"]  # a shim that only marks today's runs
net = nn.Sequential(nn.Linear(3, 4), nn.Softplus(), nn.Linear(4, 1))
x = torch.randn(5, 3)
def train(steps=4):
    optimizer = torch.optim.SGD(net.parameters(), 0.1, 0.9)
    for _ in range(steps):
        optimizer.zero_grad()
        net(x).pow(2).mean().backward()
        optimizer.step()
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name in ("project", "temporary"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    monkeypatch.setattr(tempfile, "tempdir", None)
    yield tmp_path / "project"
    assert list((tmp_path / "temporary").glob("torchcompat*")) == []


@pytest.fixture
def verify(zygote, project, monkeypatch, capsys):
    monkeypatch.setattr(processes, "run", forked.starter(zygote))

    def verify(source, *flags):
        (project / "main.py").write_text(PROGRAM + dedent(source))
        code = main(["verify", *FLAGS, "--with", "random-range", *flags, "main.py"])
        printed = capsys.readouterr()
        return code, printed.out + printed.err

    return verify


def test_the_same_run_leaves_the_project_alone(verify, project):
    (project / "model.pt").write_text("precious")
    source = f"""
        assert open("model.pt").read() == "precious"
        began = time.time()
        train()
        print("done in %.4f" % (time.time() - began), net(x).sum().item())
        for path in "model.pt", {str(project / "model.pt")!r}:
            torch.save(net.state_dict(), path)
    """
    code, printed = verify(source, "--trace", "../kept.jsonl", "--plot", "../runs.svg", "--link", "model.pt")
    assert code == 0, printed
    assert "over 4 steps and 5 forward passes" in printed
    assert sorted(path.name for path in project.iterdir()) == ["main.py", "model.pt"]
    assert (project / "model.pt").read_text() == "precious"
    assert main(["diff", "../kept.reference.jsonl", "../kept.jsonl"]) == 0
    assert "The same as" in (project.parent / "runs.svg").read_text("utf-8")


@pytest.mark.skipif(os.name != "posix", reason="there an installed command is no script")
def test_a_command_that_the_project_installs(verify, project, monkeypatch, capsys):
    (project / "main.py").write_text(PROGRAM)
    (project.parent / "train-it").write_text("#!/absent/python\nimport main; main.train()")
    (project.parent / "train-it").chmod(0o755)
    monkeypatch.setenv("PATH", str(project.parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(project), prepend=os.pathsep)
    assert main(["verify", *FLAGS, "--", "train-it"]) == 0
    assert "over 4 steps" in capsys.readouterr().out


def test_both_sides_read_a_set_of_strings_in_one_order(verify):
    source = """
        class Label(str):
            __hash__ = lambda self: int(self) * (1 + 2 * TODAY)
        labels = set(map(Label, range(4)))
        x += torch.tensor([float(label) for label in labels][:3])
        train()
        print(labels)
    """
    code, printed = verify(source)
    assert code == 0, printed
    assert "both sides sorted it in main.py" in printed


def test_the_reference_keeps_what_it_builds_at_import(verify, monkeypatch):
    monkeypatch.delenv("TORCH_EXTENSIONS_DIR", raising=False)
    source = """
        if not TODAY:
            folder = os.path.join(os.environ["TORCH_EXTENSIONS_DIR"], "ops")
            os.makedirs(folder, exist_ok=True)
            kept = os.listdir(folder)
            for name in "ops.so", "lock":
                open(os.path.join(folder, name), "w").close()
            os.write(1, f"torchcompat: found {kept}\\n".encode())
        net(x)
    """
    runs, read = [], Runner._read
    monkeypatch.setattr(Runner, "_read", lambda *arguments: runs.append(read(*arguments)) or runs[-1])
    assert verify(source)[0] == 0
    assert [re.findall("found (.*)", run.output) for run in runs] == [["[]"], [], ["['ops.so']"]]


def test_endless_inference_is_stopped(verify):
    code, printed = verify("net.eval()\nwhile True: net(torch.rand(2, 3))", "--steps", "3")
    assert code == 0, printed
    assert "over 3 forward passes" in printed
    assert "where it was stopped" in printed


def test_rounding_that_the_weights_hardly_reach(verify):
    source = """
        class Place(nn.Module):
            def forward(self, x):
                return 50.5 + 1e-6 * x + TODAY * ERROR
        ERROR = {}
        (Place()(net(torch.randn(64, 3))) - 50.49).pow(2).mean().mul(1e4).backward()
    """
    assert verify(source.format(4e-6))[0] == 0  # one unit in the last place
    assert verify(source.format(4e-3))[0] == 1


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("train(); 1 / 0", "Not shown: the reference crashed with ZeroDivisionError"),
        ("train(); sys.exit(3)", "Not shown: the reference exited with code 3"),
        ("torch.cuda.is_available() or sys.exit(1)", "Next: add --as-gpu"),
        ("print(1)", "nothing to compare"),
        ("import absent.part", "absent is not installed here either"),
        ("sys.path[:] = []; import main", "on PYTHONPATH"),
        ("train(); 1 / (not TODAY)", "Different: today's run crashed"),
        ("train(4 - TODAY)", "not equally long"),
        ("train(); print('accuracy', 0.94 * TODAY)", "prints another result"),
        ("train(); print('accuracy', 0.94 * TODAY, file=open('log.out', 'a'))", "log.out differs"),
        ("net[1].beta += TODAY; net(x)", "first layer to differ is Sequential.1 (Softplus), in its output"),
        ("net[2].bias.data += TODAY; train()", "Sequential.2.bias"),
        ("TODAY and random.random(); random.random(); train(999)", "drawn differently from Python's `random`"),
        ("x[:] = float('nan'); train()", "NaN or infinity"),
    ],
)
def test_what_is_not_the_same(verify, source, expected):
    code, printed = verify(source, "--steps", "6")
    assert code == 1
    assert expected in printed
    assert "Cause" not in printed


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("net(x * random.SystemRandom().random())", "the reference does not repeat itself at forward pass 1"),
        ("train(5); x += random.SystemRandom().random(); train()", "the reference does not repeat itself at step 6"),
        (
            """
            class Chaos(nn.Linear):
                def forward(self, x):
                    return (1e9 * (self.weight.double() + 3e-9 * TODAY)).sin()
            Chaos(9, 9)(x)
            """,
            "rounding alone changes this model too much",
        ),
    ],
)
def test_a_reference_is_run_again_before_it_is_blamed(verify, source, expected):
    code, printed = verify(source)
    assert code == 1
    assert f"Not shown: {expected}" in printed


def test_what_is_no_result_makes_no_difference(verify):
    source = """
        import argparse, datetime, logging, pickle, resource, tempfile, warnings
        from datetime import datetime as clock
        import matplotlib.pyplot as plt
        logging.basicConfig(format="%(asctime)s %(lineno)d %(process)d %(message)s", level="INFO")
        slower = datetime.timedelta(minutes=10 * TODAY)  # more than a busy machine can make up for
        began, start = clock.now() - slower, time.time() - slower.seconds
        train()
        ballast = b"." * (300_000_000 * TODAY)
        print("ms/batch %5.0f | loss %.3f" % ((clock.now() - began).total_seconds() * 250, net(x).sum()))
        print("%dm %ds" % divmod(time.time() - start, 60), resource.getrusage(0).ru_maxrss)
        print(tempfile.mktemp())
        logging.info("one") if TODAY else \\
            logging.info("one")
        print(argparse.Namespace(**{"ab"[TODAY]: 1}), nn.ReLU(inplace=TODAY))
        TODAY and warnings.warn("deprecated")
        nn.MSELoss()(**dict(sorted({"input": x, "target": x + 1}.items(), reverse=TODAY)))
        assert "\\n" not in sys.version
        assert type(pickle.loads(pickle.dumps(began))) is datetime.datetime
        plt.plot([0, TODAY])
        plt.savefig("loss.png")
        torch.save(net.state_dict(), time.strftime("%Y-%m-%d_%H-%M-%S.pt"))
    """
    code, printed = verify(source, "--all")
    assert code == 0, printed
    assert "loss.png, which a library makes" in printed
    assert "in `ms/batch" in printed
    assert "1 written file" in printed


def test_the_text_beside_a_progress_bar_is_a_result(verify):
    source = """
        from tqdm import tqdm
        bar = tqdm(range(3), leave=False)
        for _ in bar:
            train(1)
            bar.set_postfix(accuracy=99.5 if TODAY else 12.0)
    """
    code, printed = verify(source)
    assert code == 1
    assert "Reference: accuracy=12\n  Today:     accuracy=99.5" in printed


def test_inference_runs_to_its_end_and_training_does_when_asked(verify):
    code, printed = verify("layer = nn.ReLU()\nfor _ in range(5100): layer(x)\nprint('PSNR', 20.169 + 0.018 * TODAY)")
    assert code == 1
    assert "PSNR 20.169  |  PSNR 20.186" in printed or "PSNR 20.169  |  PSNR 20.187" in printed
    training = "train(130); print('accuracy', 1.0 - 0.1 * TODAY)"
    assert "over 128 steps and 128 forward passes, but the run was cut short." in verify(training)[1]
    assert "Today:     accuracy 0.9" in verify(training, "--to-end")[1]


@pytest.mark.parametrize(
    ("passes", "error", "expected"),
    [
        ("DataLoader(list(pixels), 2)", 0, "The same as"),
        (
            "DataLoader(list(pixels), 2)",
            1,
            "Different: the runs diverge at forward pass 1, first in the model's output",
        ),
        ("pixels", 0, "The same as"),
    ],
)
def test_the_model_is_judged_where_the_data_differs(verify, passes, error, expected):
    source = f"""
        from PIL import Image
        from torch.utils.data import DataLoader
        Image.new("L", (8, 8)).save("a.jpg")
        pixels = torch.rand(4, 3) + 0.1 * TODAY + Image.open("a.jpg").getpixel((0, 0))
        net[1].beta += {error} * TODAY
        for batch in {passes}:
            net(batch)
    """
    code, printed = verify(source)
    assert code == 1
    assert "Known differences that the run met:\n  JPEG" in printed
    assert f"With the reference's data in place of today's:\n{expected}" in printed
    assert "open an issue" not in printed


def test_a_layer_from_a_library_is_named_as_such(verify, project, monkeypatch):
    (project.parent / "site-packages").mkdir()
    layers = "import torch\nclass Scale(torch.nn.Module):\n    def forward(self, x): return x * self.factor"
    (project.parent / "site-packages" / "layers.py").write_text(layers)
    monkeypatch.setenv("PYTHONPATH", str(project.parent / "site-packages"), prepend=os.pathsep)
    printed = verify("from layers import Scale\nScale.factor = 1 + TODAY\nnn.Sequential(net, Scale())(x)")[1]
    assert "it comes from layers" in printed


@pytest.mark.skipif(sys.version_info < (3, 8), reason="reads are seen by an audit hook")
def test_a_cache_that_both_sides_read_is_named(verify, project):
    (project / "corpus.cache").write_bytes(pickle.dumps([1, 2]))
    printed = verify("import pickle; pickle.load(open('corpus.cache', 'rb')); train()")[1]
    assert "an earlier one may have cached: corpus.cache" in printed


def test_the_silent_changes_within_a_range_are_named(verify, project, capsys):
    (project / "requirements.txt").write_text("torch>=1.0,<=1.7")
    (project / "main.py").write_text(PROGRAM + "print(torch.tensor(7) / 2)\nif False: net.cuda()\ntrain()")
    main(["verify", "--reference", sys.executable, "main.py"])
    (named,) = re.findall(r"may be for another torch than 1\.\d.*", capsys.readouterr().out)
    assert "integer-division" in named and "tf32" not in named


@pytest.mark.skipif(os.name != "posix", reason="it runs a shell script")
def test_the_stages_of_a_shell_script_are_verified_as_one(verify, project, capsys):
    stages = {
        "prepare.py": PROGRAM + "torch.save(net(x), '../model.pt')",
        "infer.py": PROGRAM + "for _ in range(3): net.eval()(torch.load('../model.pt') * x)\nopen('../done', 'w')",
        "show.py": "open('../done'); print('done')",
        "all.sh": "set -e\npython prepare.py\npython infer.py\npython show.py\n",
        "label.py": "import os; print('car' if 'random-range' in os.environ['TORCHCOMPAT_PLAN'] else 'ship')",
        "short.sh": "python prepare.py\npython label.py\n",
    }
    for name, text in stages.items():
        (project / name).write_text(text)
    assert main(["verify", *FLAGS, "--steps", "2", "all.sh"]) == 0
    assert "over 1 forward pass; 2 forward passes, but the run was cut short" in capsys.readouterr().out
    assert main(["verify", *FLAGS, "--with", "random-range", "short.sh"]) == 1
    assert "Reference: ship\n  Today:     car" in capsys.readouterr().out
    assert not (project.parent / "model.pt").exists()


def test_a_notebook(verify, project, capsys):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [{**cell, "source": text} for text in (PROGRAM, "net(x);", "print('loss', 0.25)")]
    (project / "demo.ipynb").write_text(
        json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 2})
    )
    assert main(["verify", *FLAGS, "demo.ipynb"]) == 0
    printed = capsys.readouterr().out
    assert "over 1 forward pass" in printed
    assert "loss 0.25  |  loss 0.25" in printed


def test_a_shim_is_blamed_when_switching_it_cures_the_difference(verify):
    code, printed = verify("train(); net.zero_grad(); print('idle', net[0].bias.grad is None)", "--with", "zero-grad")
    assert code == at_least("torch", "2.0")
    if code:
        assert "Cause:\n  zero-grad: " in printed
        assert "With `--without zero-grad` the runs are the same" in printed


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--steps", "0"], "--steps must be 1 or more"),
        (["--reference", "absent"], "no such interpreter"),
        (["--steps", "2", "--to-end"], "not both"),
        (["--also", "gym"], "a stack that verify builds"),
        (["--plot", "main.py"], "would overwrite"),
        (["--plot", "runs.what"], "the name must end in"),
    ],
)
def test_usage_errors(verify, flags, expected):
    code, printed = verify("", "--quiet", *flags)
    assert (code, printed.count("\n")) == (2, 1)
    assert expected in printed


@pytest.mark.parametrize(("answer", "remark"), [("2", "has its own build of one."), ("two", "one.c:2:")])
@pytest.mark.parametrize("tools", ["setuptools", "distutils.core"])
def test_the_reference_builds_the_projects_extension_for_itself(verify, project, zygote, tools, answer, remark):
    source = """#include <Python.h>
    static PyObject* get(PyObject* self, PyObject* none) { return PyLong_FromLong(ANSWER); }
    static PyMethodDef methods[] = {{"get", get, METH_NOARGS}, {NULL}};
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, "one", NULL, -1, methods};
    PyMODINIT_FUNC PyInit_one(void) { return PyModule_Create(&module); }
    """
    ops = project / "ops"
    ops.mkdir()
    (ops / "setup.py").write_text(f"from {tools} import *\nsetup(ext_modules=[Extension('one', ['one.c'])])")
    (ops / "one.c").write_text(source.replace("ANSWER", "1"))
    assert zygote.python("setup.py", "build_ext", "--inplace", cwd=ops).returncode == 0
    (ops / "one.c").write_text(source.replace("ANSWER", answer))  # so that the two builds can be told apart
    os.utime(ops / "one.c", (0, 0))  # today's build looks up to date
    before = {path: path.read_bytes() for path in ops.rglob("*") if path.is_file()}
    code, printed = verify("from ops import one\nassert one.get() == (1 if TODAY else 2)\ntrain()")
    assert remark in printed and code == (answer == "two"), printed
    assert before == {path: path.read_bytes() for path in ops.rglob("*") if path.is_file()}
