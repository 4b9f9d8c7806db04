"""A refusal that the old library would not have made stops the run, before the script can overwrite anything."""

import os
import sys
import textwrap

import numpy as np
import pytest
import torch

from tests.runtime.projects import OLD, call, needs_posix, printed, write
from tests.runtime.test_notebooks import JUPYTER, save
from torchcompat import versions

UNSAFE_YAML = "!!python/object/apply:os.getcwd []"
# yaml is the quickest to import.
START = """\
import atexit, contextlib, multiprocessing, os, subprocess, sys, threading, yaml
def load(*_): return yaml.load(open("state.yaml"))
def overwrite(): open("checkpoint", "w").write("epoch 1")
"""
SWALLOWING = {
    "bare except": "try: load()\nexcept: overwrite()",
    "nested": "try:\n try: load()\n except: overwrite()\nexcept: overwrite()\nfinally: overwrite()",
    "suppress": "with contextlib.suppress(BaseException): load()\noverwrite()",
    "thread": "thread = threading.Thread(target=load); thread.start(); thread.join(); overwrite()",
    "pool": "pool = multiprocessing.get_context('fork').Pool(1)\ntry: pool.map(load, [1])\nfinally: overwrite()",
}
OF_PROCESSES = {
    "atexit": "atexit.register(overwrite); load()",
    "excepthook": "sys.excepthook = lambda *_: overwrite(); load()",
    "child": "load() if sys.argv[1:] else os.system(f'{sys.executable} main.py 1; : > checkpoint'); overwrite()",
}
FIXED = "from torchcompat.old import Old\nyaml = Old('yaml-load')(yaml)\n"

pytestmark = [needs_posix, pytest.mark.skipif(not versions.at_least("PyYAML", "5.2"), reason="it trusts every file")]


@pytest.fixture(autouse=True)
def project(tmp_path):
    write(tmp_path, {"state.yaml": UNSAFE_YAML, "checkpoint": "epoch 300"})


def assert_stopped(run, folder):
    assert (folder / "checkpoint").read_text() == "epoch 300"
    assert run.returncode == 1, run.stderr
    assert "holds more than plain data" in run.stderr


@pytest.mark.parametrize("way", [*SWALLOWING, *OF_PROCESSES])
@pytest.mark.parametrize("is_fixed", [False, pytest.param(True, marks=pytest.mark.slow)], ids=["run", "fixed"])
def test_nothing_of_the_script_runs_after_a_refusal(way, is_fixed, tmp_path):
    write(tmp_path, {"main.py": START + FIXED * is_fixed + {**SWALLOWING, **OF_PROCESSES}[way]})
    assert_stopped(call([sys.executable, "main.py"] if is_fixed else [*OLD, "main.py"], tmp_path), tmp_path)


def test_shell_script_does_not_go_on(tmp_path):
    write(tmp_path, {"main.py": START + "load()", "train.sh": "python main.py || echo > checkpoint"})
    assert_stopped(call([*OLD, "train.sh"], tmp_path), tmp_path)


@pytest.mark.parametrize(
    ("load", "library", "since"),
    [
        ("torch.load('a.pt')", "torch", "2.6"),
        ("np.load('a.npy')", "numpy", "1.16.3"),
        ("np.load('a.npz')['arr_0']", "numpy", "1.16.3"),
        ("list(yaml.load_all(open('state.yaml')))", "PyYAML", "5.2"),
    ],
)
@pytest.mark.parametrize("flags", [[], ["--written-for", "0.4"]], ids=["undated", "dated"])
def test_each_loader_stops_the_run_and_logs_are_kept(load, library, since, flags, zygote, tmp_path):
    if not versions.at_least(library, since):
        pytest.skip(f"this {library} trusts every file")
    torch.save(os.getcwd, str(tmp_path / "a.pt"))
    np.save(tmp_path / "a.npy", np.array([os.getcwd]))
    np.savez(tmp_path / "a.npz", np.array([os.getcwd]))
    script = f"import numpy as np, torch\nlog = open('log', 'w'); log.write('begun')\ntry: {load}\n"
    script += "except ValueError: overwrite()\nexcept: overwrite()"
    write(tmp_path, {"main.py": START + script})
    run = zygote.run(*flags, "main.py", cwd=tmp_path)
    assert_stopped(run, tmp_path)
    assert "stopped at main.py:6" in run.stderr
    assert (tmp_path / "log").read_text() == "begun"


def test_a_handler_may_load_the_file_again_on_trust(tmp_path):
    script = "try: yaml.load(open('state.yaml'))\n"
    script += "except: print(yaml.load(open('state.yaml'), Loader=yaml.Loader) == os.getcwd())"
    write(tmp_path, {"main.py": START + script})
    assert printed(call([*OLD, "main.py"], tmp_path)) == ["True"]


def test_a_save_that_is_under_way_is_finished_first(zygote, tmp_path):
    script = """
        import time, torch

        class Slow:
            def __reduce__(self):
                multiprocessing.get_context("fork").Process(target=load).start()
                time.sleep(1.5)
                return int, ()

        torch.save([Slow(), 7], "saved.pt")
        overwrite()
    """
    write(tmp_path, {"main.py": START + textwrap.dedent(script)})
    assert_stopped(zygote.run("--written-for", "1.0", "main.py", cwd=tmp_path), tmp_path)
    options = {"weights_only": False} if versions.at_least("torch", "2.6") else {}
    assert torch.load(str(tmp_path / "saved.pt"), **options) == [0, 7]


@pytest.mark.usefixtures("own_settings")
class TestNotebooks:
    @pytest.mark.slow
    def test_run_of_a_notebook_stops(self, tmp_path):
        save(tmp_path / "x.ipynb", START + "atexit.register(overwrite)", SWALLOWING["nested"], "overwrite()")
        assert_stopped(call([*OLD, "x.ipynb"], tmp_path), tmp_path)

    @pytest.mark.slow
    def test_kernel_abandons_the_cell_and_lives_on(self, tmp_path):
        held = "with open('checkpoint') as held:\n  try: load()\n  except:\n    with open('checkpoint', 'w'): pass"
        # A pool that is left open replaces its worker, which can outlive the kernel and hold our pipe.
        cells = [*SWALLOWING.values(), held, "pool.terminate()"]
        install = "import torchcompat; torchcompat.install(written_for='1.0')"
        tags = dict.fromkeys(range(4, 3 + len(cells)), "raises-exception")
        save(tmp_path / "x.ipynb", install, START, *cells, "print(held.closed, sys.gettrace())", tags=tags)
        assert printed(call([sys.executable, "-c", JUPYTER, "x.ipynb"], tmp_path))[-1].startswith("True")
        assert (tmp_path / "checkpoint").read_text() == "epoch 300"


def test_under_pytest_only_that_test_fails(tmp_path):
    tests = "def test_a():\n try: load()\n except: overwrite()\ndef test_b(): pass"
    write(tmp_path, {"test_old.py": START + tests})
    run = call([*OLD, "-m", "pytest", "-q"], tmp_path)
    assert "1 failed, 1 passed" in run.stdout and "holds more than plain data" in run.stdout
    assert (tmp_path / "checkpoint").read_text() == "epoch 300"
