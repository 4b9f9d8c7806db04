import pytest

from tests.runtime.projects import write
from torchcompat.versions import at_least

SCRIPT = """
import torch
torch.range(0, 1)
torch.tensor(torch.ones(1))
torch.nn.MSELoss()(torch.ones(2, 1), torch.ones(3))
"""


@pytest.mark.skipif(not at_least("torch", "1.7"), reason="earlier releases address these warnings otherwise")
def test_a_warning_names_the_line_that_it_would_under_plain_python(zygote, tmp_path):
    write(tmp_path, {"main.py": SCRIPT})
    runs = zygote.python("main.py", cwd=tmp_path), zygote.run("--written-for", "0.4", "--cpu", "main.py", cwd=tmp_path)
    plain, shimmed = ([line for line in run.stderr.splitlines() if "UserWarning" in line] for run in runs)
    assert shimmed == plain and [line.partition(": ")[0] for line in plain[:2]] == ["main.py:2", "main.py:3"]
