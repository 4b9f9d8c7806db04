"""A script that lacks a `__main__` guard: `check` finds it, and the advice fits the system."""

import json

import pytest

from tests.findings.support import found
from torchcompat.explaining import recognise
from torchcompat.findings.search import Search
from torchcompat.source.reading import Notebook

LOADER = "torch.utils.data.DataLoader(data, num_workers=2)"
TRAIN = "def train(batches):\n    for batch in enumerate(batches): pass\n"


@pytest.mark.parametrize(
    "script",
    [
        f"for batch in {LOADER}: pass",
        f"loader = {LOADER}\ndef train():\n    for batch in loader: pass\nfor epoch in range(2): train()",
        f"{TRAIN}def load():\n    return {LOADER}\ndef main():\n    train(load())\nmain()",
        f"loaders = {{part: {LOADER} for part in parts}}\nimages = next(iter(loaders['train']))",
        f"from engine import fit\nloader = {LOADER}\nfit(model, loader)\nprint(__name__)",
        f"loader = {LOADER}\nsample = next(iter(loader))\nif __name__ == '__main__':\n    main()",
        "import multiprocessing as mp\nwith mp.Pool() as pool: pass",
        "torch.multiprocessing.spawn(main, nprocs=2)",
    ],
)
def test_workers_that_start_on_import_are_found(script):
    assert "main-guard" in found(script)


@pytest.mark.parametrize(
    "script",
    [
        f"{TRAIN}loader = {LOADER}\nif __name__ == '__main__':\n    train(loader)",
        f"{TRAIN}def main():\n    train({LOADER})\nif '__main__' == __name__: main()",
        f"loader = {LOADER}\nprint(len(loader), loader)\nfor item in loader.dataset: pass",
        f"def train():\n    for batch in {LOADER}: pass",
        "for batch in torch.utils.data.DataLoader(data, num_workers=0): pass",
        "for batch in torch.utils.data.DataLoader(data): pass",
        f"torch.multiprocessing.set_start_method('fork')\nfor batch in {LOADER}: pass",
    ],
)
def test_others_are_not(script):
    assert "main-guard" not in found(script)


def test_notebook_needs_no_guard():
    cells = [{"cell_type": "code", "source": f"import torch\nfor batch in {LOADER}: pass"}]
    assert not Search(Notebook(json.dumps({"nbformat": 4, "cells": cells}).encode()), {"main-guard"}).findings()


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        ("An attempt has been made to start a new process before the current process has finished", "main-guard"),
        ("AttributeError: Can't pickle local object 'main.<locals>.<lambda>'", "worker-pickling"),
    ],
)
def test_forks_are_advised_only_where_python_has_stopped_making_them(error, cause):
    on_windows, on_linux = (f"in popen_{method}.py\n{error}" for method in ("spawn_win32", "forkserver"))
    assert [record.id for record in recognise(on_windows)] == [cause]
    assert [record.id for record in recognise(on_linux)] == ["fork-default", cause]
