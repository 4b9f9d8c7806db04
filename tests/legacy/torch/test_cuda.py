import torch

from tests.runtime.projects import printed, write
from torchcompat.legacy.torch import cuda


def test_cpu_leaves_other_arguments_of_to_alone():
    moved = cuda.move(torch.Tensor.to, torch.ones(1), torch.float64, True)
    assert moved.dtype == torch.float64


def test_libraries_see_the_truth_under_as_gpu(zygote, tmp_path):
    ask = "import torch\nprint(torch.cuda.is_available())\n"
    write(
        tmp_path, {"site/library.py": ask, "app/main.py": f"import sys\nsys.path.append('site')\nimport library\n{ask}"}
    )
    assert printed(zygote.run("--as-gpu", "app/main.py", cwd=tmp_path)) == [str(torch.cuda.is_available()), "True"]
