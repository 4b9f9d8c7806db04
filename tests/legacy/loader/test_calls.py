"""Old loaders with their old imports: under `run`, and what happens to them without it."""

import shutil

import pytest

from matrix.loaders import GENERATIONS, source_file
from torchcompat import versions

ITERATE = """
from types import SimpleNamespace
from loader import ScaleLoader
if __name__ == "__main__":
    loader = ScaleLoader(SimpleNamespace(n_threads=2, scale=[2]), [(number,) for number in range(5)], batch_size=2)
    print([batch[0].tolist() for batch in loader])
"""
BATCHES = "[[0, 1], [2, 3], [4]]\n"

TODAY = """
import multiprocessing
multiprocessing.set_start_method("fork", force=True)
import torch
from torch.utils import data
from torch.utils.data import _utils

class Counted:
    def __init__(self):
        self.count = 3

class Sampler(data.Sampler, Counted):
    def __iter__(self):
        return iter(range(self.count))

def loop(*args, **kwargs):
    return today(*args, **kwargs)

today, _utils.worker._worker_loop = _utils.worker._worker_loop, loop
torch.manual_seed(0)
batches = iter(data.DataLoader([(True, 1), (False, 2), (True, 3)], shuffle=True, num_workers=1))
print(type(batches), list(batches), torch.rand(1))
try:
    print(list(Sampler()))
except (AttributeError, TypeError) as error:
    print(error)
try:
    print(data.dataloader.default_collate([[1], [2, 3]]))
except RuntimeError as error:
    print(error)
"""


@pytest.fixture(params=GENERATIONS)
def generation(request, tmp_path):
    shutil.copy(source_file(request.param), tmp_path / "loader.py")
    (tmp_path / "main.py").write_text(ITERATE)
    return request.param


def test_old_loader_runs_unedited(generation, zygote, tmp_path):
    run = zygote.run("--written-for", generation, "--quiet", "main.py", cwd=tmp_path)
    assert (run.returncode, run.stdout, run.stderr) == (0, BATCHES, "")


def test_without_torchcompat_it_imports_only_on_its_own_release(generation, zygote, tmp_path):
    run = zygote.python("main.py", cwd=tmp_path)
    if versions.installed("torch")[:2] == versions.release(generation)[:2]:
        assert run.stdout == BATCHES, run.stderr
    else:
        assert run.stderr.splitlines()[-1].startswith("ImportError: cannot import name")


@pytest.mark.skipif(not versions.at_least("torch", "1.2"), reason="on 1.0 and 1.1 today's internals are the old ones")
def test_code_for_the_installed_torch_is_unharmed(zygote, tmp_path):
    (tmp_path / "main.py").write_text(TODAY)
    installed = "{}.{}".format(*versions.installed("torch"))
    plain = zygote.python("main.py", cwd=tmp_path)
    run = zygote.run("--written-for", installed, "main.py", cwd=tmp_path)
    assert plain.returncode == 0, plain.stderr
    assert (run.returncode, run.stdout) == (0, plain.stdout), run.stderr
