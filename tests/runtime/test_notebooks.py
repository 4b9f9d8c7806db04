"""Notebooks, each in a real kernel."""

import json
import os
import signal
import subprocess
import sys

import pytest

from tests.runtime.projects import OLD, RUN, call, environment, needs_posix, write

# Jupyter without us. It prints what the cells printed.
JUPYTER = """
import sys, nbclient, nbformat
notebook = nbclient.execute(nbformat.read(sys.argv[1], 4), kernel_name="python3")
for output in (output for cell in notebook.cells for output in cell.get("outputs", ())):
    print(output.get("text", ""), end="", file=getattr(sys, output.get("name", "stdout")))
"""
OWN_PATH = "PYTHONPATH=." if os.name == "posix" else ""

pytestmark = pytest.mark.usefixtures("own_settings")


def save(path, *cells, tags=None):
    """Cell 1 is a heading, so the code begins at 2."""
    code = [
        {"cell_type": "code", "source": text, "outputs": [], "execution_count": None, "metadata": {}} for text in cells
    ]
    for number, tag in (tags or {}).items():
        code[number - 2]["metadata"]["tags"] = [tag]
    heading = {"cell_type": "markdown", "source": "# Old", "metadata": {}}
    metadata = {"kernelspec": {"name": "conda-env-2018", "display_name": "Python 3", "language": "python"}}
    path.write_text(json.dumps({"nbformat": 4, "nbformat_minor": 2, "metadata": metadata, "cells": [heading, *code]}))


def results(run, code=0):
    assert run.returncode == code, run.stderr
    return [line for line in run.stdout.splitlines() if line.startswith("3")]


def test_notebook_runs_headless_and_stays_as_it_is(three, tmp_path):
    cells = [
        "import helper",
        f"\n\nprint({three}, helper.three)",
        f"%%time\npass\nprint({three})",
        "%run main.py",
        "30 + 3",
    ]
    save(tmp_path / "x.ipynb", *cells)
    before = (tmp_path / "x.ipynb").read_bytes()
    run = call([*RUN, "--report", "report.json", tmp_path / "x.ipynb"], tmp_path.parent)
    assert results(run) == ["3 3", "3", "3 3", "33"]
    assert (tmp_path / "x.ipynb").read_bytes() == before
    assert run.stderr.count("took effect") == 1
    assert "without the shims" not in run.stderr
    if "async" in three:
        effects = json.loads((tmp_path.parent / "report.json").read_text())["effects"]
        assert [(effect["cell"], effect["line"]) for effect in effects if effect["file"] == "x.ipynb"] == [
            (3, 3),
            (4, 3),
        ]


@pytest.mark.slow
def test_run_stops_at_the_first_error_that_is_not_expected(tmp_path):
    cells = ["print(input())", "1 / 0", "print('skipped')", "print 'old'", "print('after')"]
    save(tmp_path / "x.ipynb", *cells, tags={3: "raises-exception", 4: "skip-execution"})
    run = call([*OLD, "x.ipynb"], tmp_path, input="typed\n")
    assert (run.returncode, run.stdout) == (1, "typed\n")
    assert "stopped at cell 5 of x.ipynb, by SyntaxError" in run.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cell", "code", "said"),
    [("import os; os._exit(3)", 1, "the kernel died in cell 2"), ("import sys; sys.exit(7)", 7, "took effect")],
)
def test_kernel_that_ends_ends_the_run(cell, code, said, tmp_path):
    save(tmp_path / "x.ipynb", cell, "print('after')")
    run = call([*OLD, "x.ipynb"], tmp_path)
    assert (run.returncode, run.stdout) == (code, "")
    assert said in run.stderr


@needs_posix
@pytest.mark.slow
def test_terminated_run_takes_its_kernel_along(tmp_path):
    save(tmp_path / "x.ipynb", "import time\nprint(flush=True)\ntime.sleep(200)")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*OLD, "x.ipynb"], cwd=str(tmp_path), env=environment(), **pipes) as process:
        process.stdout.readline()
        process.terminate()
        assert process.communicate(timeout=60)[1].endswith(b"no shim took effect\n")  # the kernel held these pipes too
    assert process.returncode == -signal.SIGTERM


@pytest.mark.parametrize(
    ("text", "cause"), [('{"cells": [', "not valid JSON"), ('{"nbformat": 3, "worksheets": []}', "old nbformat 3")]
)
def test_unreadable_notebook_is_named_with_the_cause(text, cause, tmp_path):
    write(tmp_path, {"x.ipynb": text})
    run = call([*OLD, "x.ipynb"], tmp_path)
    assert (run.returncode, len(run.stderr.splitlines())) == (2, 1)
    assert "x.ipynb:1: " in run.stderr
    assert cause in run.stderr


def test_extension_reaches_later_cells_scripts_and_children(three, tmp_path):
    cells = [f"import helper\nprint({three}, helper.three)", "%run main.py", f'!{OWN_PATH} "{sys.executable}" main.py']
    save(tmp_path / "x.ipynb", "%load_ext torchcompat", *cells, "%torchcompat")
    run = call([sys.executable, "-c", JUPYTER, "x.ipynb"], tmp_path)
    assert results(run) == ["3 3"] * 3
    assert "written for torch 1.0.1" in run.stderr
    assert "In[2]:2" in run.stdout or "async" not in three


@pytest.mark.slow
def test_jupyter_under_run_gives_its_kernels_the_shims(three, tmp_path):
    save(tmp_path / "x.ipynb", "%load_ext torchcompat", f"import helper\nprint({three}, helper.three)")
    run = call([*RUN, "--", sys.executable, "-c", JUPYTER, "x.ipynb"], tmp_path)
    assert results(run) == ["3 3"]
    assert run.stderr.count("written for") == run.stderr.count("took effect") == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "start",
    [
        "import torchcompat; torchcompat.install(written_for='1.0')",
        "from torchcompat.old import Old; old = Old('batchnorm-init')",
    ],
)
def test_constructors_know_a_cell_by_whatever_name(start, tmp_path):
    as_in_colab = "get_ipython().compile.get_code_name = lambda raw, code, number: f'/tmp/ipython-input-{number}.py'"
    probe = "print(3, torch.nn.BatchNorm2d(1).weight.item() < 1, sys._getframe().f_code.co_filename)"
    save(tmp_path / "x.ipynb", as_in_colab, f"import sys, torch\n{start}", probe)
    run = call([sys.executable, "-c", JUPYTER, "x.ipynb"], tmp_path)
    assert results(run) == ["3 True /tmp/ipython-input-3.py"]


@pytest.mark.slow
def test_cell_knows_what_earlier_cells_have_set(tmp_path):
    first = "import torch\nfrom torch.nn.functional import affine_grid\nn = torch.tensor(7)\ndef len(x): return n"
    second = """
grid = affine_grid(torch.eye(2, 3)[None], torch.Size([1, 1, 2, 2]))
print(3, (n / 2).item(), (len([]) / 2).item(), grid.min().item())
n = 1
"""
    save(
        tmp_path / "x.ipynb",
        first,
        second,
        "%prun -q n / 2",
        "torch.ones(2).view(3)",
        "if torch.ones(2): pass",
        tags={5: "raises-exception"},
    )
    run = call([*OLD, "x.ipynb"], tmp_path)
    assert results(run, code=1) == ["3 3 3 -1.0"]
    assert "the error at x.ipynb:cell 6:1 is " in run.stderr
    assert "today's results: the code after %prun" in run.stderr
    assert "views.py" not in run.stderr
