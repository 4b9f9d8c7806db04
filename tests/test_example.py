"""matrix/example on the installed release, against what it printed on torch 1.0.1."""

import re
import shutil
from pathlib import Path

import pytest
import torch

from torchcompat.catalog import BREAKS
from torchcompat.versions import at_least

EXAMPLE = Path(__file__).resolve().parent.parent / "matrix" / "example"
RECORDED = (EXAMPLE / "figures.txt").read_text("utf-8")

LOADER_IMPORTS = [
    ("loader.py", "from torch._C import", "from torchcompat.dataloader import"),
    ("loader.py", "from torch.utils.data.dataloader import", "from torchcompat.dataloader import"),
]
SCHEDULER_IMPORT = [("trainer.py", "import torch.optim.lr_scheduler as", "import torchcompat.lr_scheduler as")]
KEEP_ZEROS = [("trainer.py", "zero_grad()", "zero_grad(set_to_none=False)")]


def edited_copy(folder, edits):
    for source in EXAMPLE.glob("*.py"):
        shutil.copy(str(source), str(folder))
    for name, old, new in edits:
        text = (folder / name).read_text("utf-8")
        assert old in text
        (folder / name).write_text(text.replace(old, new), "utf-8")
    return folder / "main.py"


def figures(printed):
    """Each epoch's number and rate, and all the PSNRs."""
    lines = re.findall(r"^epoch (\d+)  rate (\S+)  loss \S+  PSNR (\S+) (\S+) (\S+)", printed, re.MULTILINE)
    return [line[:2] for line in lines], [float(psnr) for line in lines for psnr in line[2:]]


def assert_as_recorded(run, output, decibels):
    assert run.returncode == 0, run.stderr
    (schedule, psnr), (recorded_schedule, recorded_psnr) = figures(run.stdout), figures(RECORDED)
    assert schedule == recorded_schedule and len(schedule) == 6
    assert psnr == pytest.approx(recorded_psnr, abs=decibels)
    assert "resuming after epoch 3\n" in run.stdout
    best, last = torch.load(str(output / "model_best.pt")), torch.load(str(output / "checkpoint.pt"))["model"]
    assert all(torch.equal(best[name], last[name]) for name in last)
    assert all((output / plot).read_bytes().startswith(b"\x89PNG") for plot in ("loss.png", "psnr.png"))


def test_it_does_not_know_of_us():
    assert not [file for file in EXAMPLE.glob("*.py") if "torchcompat" in file.read_text("utf-8")]


def test_run_gives_the_recorded_figures(zygote, tmp_path):
    run = zygote.run(EXAMPLE / "main.py", "--output", tmp_path, cwd=tmp_path)
    assert_as_recorded(run, tmp_path, decibels=0.005)


def test_drop_in_imports_give_the_recorded_figures(zygote, tmp_path):
    edits = LOADER_IMPORTS + SCHEDULER_IMPORT + (KEEP_ZEROS if at_least("torch", "2.0") else [])
    run = zygote.python(edited_copy(tmp_path, edits), cwd=tmp_path)
    assert_as_recorded(run, tmp_path / "experiment", decibels=0.02)


@pytest.mark.skipif(not at_least("torch", "2.0"), reason="zero_grad changed in 2.0")
def test_import_lines_alone_restore_the_schedule_but_not_zero_grad(zygote, tmp_path):
    run = zygote.python(edited_copy(tmp_path, LOADER_IMPORTS + SCHEDULER_IMPORT), cwd=tmp_path)
    (schedule, psnr), (recorded_schedule, recorded_psnr) = figures(run.stdout), figures(RECORDED)
    assert schedule == recorded_schedule, run.stderr
    assert psnr != pytest.approx(recorded_psnr, abs=0.1)


def test_plain_python_works_only_on_torch_1_0(zygote, tmp_path):
    run = zygote.python(EXAMPLE / "main.py", "--output", tmp_path, cwd=tmp_path)
    if at_least("torch", "1.1"):
        assert "ImportError: cannot import name '_update_worker_pids'" in run.stderr
    else:
        assert_as_recorded(run, tmp_path, decibels=0.005)


@pytest.mark.skipif(not at_least("torch", "1.1"), reason="schedulers were renumbered in 1.1")
def test_with_only_the_loader_cured_the_plot_fails(zygote, tmp_path):
    run = zygote.python(edited_copy(tmp_path, LOADER_IMPORTS), cwd=tmp_path)
    assert "ValueError: x and y must have same first dimension, but have shapes (2,) and (1,)" in run.stderr
    assert any(re.search(error, run.stderr) for error in BREAKS["scheduler-numbering"].errors)
    assert not (tmp_path / "experiment" / "model_best.pt").exists()
