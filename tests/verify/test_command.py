"""Whole verdicts. The reference is this Python too; matrix/trial has real old ones."""

import os
import select
import signal
import subprocess
import sys
import tempfile
from textwrap import dedent

import pytest

from tests.verify import forked
from tests.zygote import SECONDS_BEFORE_A_HANG
from torchcompat.cli import main
from torchcompat.verify import processes
from torchcompat.versions import NEWEST_TORCH, at_least

FLAGS = ["--reference", sys.executable, "--written-for", NEWEST_TORCH]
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
    code, printed = verify(source, "--trace", "../kept.jsonl", "--plot", "../runs.svg")
    assert code == 0, printed
    assert "over 4 steps and 5 forward passes" in printed
    assert sorted(path.name for path in project.iterdir()) == ["main.py", "model.pt"]
    assert (project / "model.pt").read_text() == "precious"
    assert main(["diff", "../kept.reference.jsonl", "../kept.jsonl"]) == 0
    assert "The same as" in (project.parent / "runs.svg").read_text("utf-8")


@pytest.mark.skipif(os.name != "posix", reason="there an installed command is no script")
def test_a_command_that_the_project_installs(verify, project, monkeypatch, capsys):
    (project / "main.py").write_text(PROGRAM + "assert 'torchcompat-verify' in __file__")
    for name, text in [("train-it", "#!/absent/python\nimport main; main.train()"), ("other", "#!/bin/sh\n")]:
        (project.parent / name).write_text(text)
        (project.parent / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(project.parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(project), prepend=os.pathsep)
    assert main(["verify", *FLAGS, "--", "train-it"]) == 0
    assert "over 4 steps" in capsys.readouterr().out
    assert main(["verify", *FLAGS, "--", "other"]) == 2
    assert "other is neither" in capsys.readouterr().err


def test_endless_inference_is_stopped(verify):
    code, printed = verify("net.eval()\nwhile True: net(torch.rand(2, 3))", "--steps", "3")
    assert code == 0, printed
    assert "over 3 forward passes" in printed
    assert "where it was stopped" in printed


@pytest.mark.slow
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


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("train(); 1 / 0", "Not shown: the reference crashed with ZeroDivisionError"),
        ("train(); sys.exit(3)", "Not shown: the reference exited with code 3"),
        ("torch.cuda.is_available() or sys.exit(1)", "Try --as-gpu"),
        ("print(1)", "nothing to compare"),
        ("train(); 1 / (not TODAY)", "Different: today's run crashed"),
        ("train(4 - TODAY)", "not equally long"),
        slow("train(); print('accuracy', 0.94 * TODAY)", "prints another number"),
        slow("train(); print('accuracy', 0.94 * TODAY, file=open('log.txt', 'a'))", "prints another number"),
        slow("net[1].beta += TODAY; net(x)", "first layer to differ is Sequential.1 (Softplus), in its output"),
        slow("net[2].bias.data += TODAY; train()", "Sequential.2.bias"),
        slow("TODAY and random.random(); random.random(); train(999)", "drawn differently from Python's `random`"),
        slow("x[:] = float('nan'); train()", "NaN or infinity"),
    ],
)
def test_what_is_not_the_same(verify, source, expected):
    code, printed = verify(source, "--steps", "6")
    assert code == 1
    assert expected in printed
    assert "Cause" not in printed


@pytest.mark.slow
def test_a_reference_that_does_not_repeat_itself(verify, project):
    source = f"""
        with open({str(project.parent / "runs")!r}, "a") as runs:
            runs.write(".")
            net(x * runs.tell())
    """
    code, printed = verify(source, "--steps", "6")
    assert code == 1
    assert "does not repeat itself" in printed
    assert "Cause" not in printed


@pytest.mark.slow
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
        (["--link", "absent"], "no such file or folder"),
        (["--link", "."], "name only the data"),
        (["--plot", "main.py"], "would overwrite"),
        (["--plot", "runs.what"], "the name must end in"),
    ],
)
def test_usage_errors(verify, flags, expected):
    code, printed = verify("", "--quiet", *flags)
    assert (code, printed.count("\n")) == (2, 1)
    assert expected in printed


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_no_process_or_folder(project, number):
    os.mkfifo(project.parent / "alive")
    (project / "main.py").write_text(
        dedent("""
        import os, time
        held = open("../alive", "w")
        os.fork() and print("forked", file=held, flush=True)
        time.sleep(60)
        print("survived", file=held, flush=True)
    """)
    )
    command = [sys.executable, "-m", "torchcompat", "verify", *FLAGS, "main.py"]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=_heed_ctrl_c)
    # A blocking open would wait for ever if the script never started.
    with open(os.open(project.parent / "alive", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        assert select.select([pipe], [], [], SECONDS_BEFORE_A_HANG)[0], "the script did not start"
        os.set_blocking(pipe.fileno(), True)
        assert pipe.readline() == "forked\n"
        process.send_signal(number)
        assert "interrupted" in process.communicate(timeout=30)[1]
        assert pipe.read() == ""  # it ends once no process holds it, and one that lived on would have written


def _heed_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background jobs ignore it
