import pytest
import torch

from tests.runtime.projects import RUN, call, printed, write
from torchcompat.legacy.torch import cuda


def test_cpu_leaves_other_arguments_of_to_alone():
    moved = cuda.move(torch.Tensor.to, torch.ones(1), torch.float64, True)
    assert moved.dtype == torch.float64


@pytest.mark.skipif(torch.cuda.is_available(), reason="the project would hear of the real GPU")
@pytest.mark.parametrize(("ending", "is_named"), [("sys.exit(1)", True), ("1 / 0", True), ("pass", False)])
def test_cpu_names_as_gpu_when_a_run_that_asked_fails(ending, is_named, zygote, tmp_path):
    write(tmp_path, {"main.py": f"import sys, torch\nif not torch.cuda.is_available():\n    {ending}\n"})
    if "exit" in ending:  # which only the real command sees
        run = call([*RUN, "--cpu", "main.py"], tmp_path)
    else:
        run = zygote.run("--cpu", "main.py", cwd=tmp_path)
    assert ("Try --as-gpu" in run.stderr) == is_named


def test_libraries_see_the_truth_under_as_gpu(zygote, tmp_path):
    ask = "import torch\nprint(torch.cuda.is_available())\n"
    write(
        tmp_path, {"site/library.py": ask, "app/main.py": f"import sys\nsys.path.append('site')\nimport library\n{ask}"}
    )
    assert printed(zygote.run("--as-gpu", "app/main.py", cwd=tmp_path)) == [str(torch.cuda.is_available()), "True"]
