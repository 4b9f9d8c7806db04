"""The optimizers' cases on the `foreach` path, which torch takes by default on a GPU."""

import re

import pytest

from tests.cases import cases_of, differences
from tests.runtime.projects import write
from torchcompat.catalog import RECORDS
from torchcompat.catalog.record import Kind
from torchcompat.versions import at_least

AS_ON_A_GPU = """
import sys
import torch

chose = []
for module in [module for name, module in sys.modules.items() if name.startswith("torch.optim.")]:
    module._default_to_fused_or_foreach = lambda *args, **kwargs: chose.append(True) or (False, True)
"""
CASES = [
    case
    for record in RECORDS
    if record.library == "torch" and record.kind in (Kind.SILENT, Kind.LOUD)
    for case in cases_of(record.id)
    if re.search(r"\.backward\(|\.grad = ", case.script.read_text("utf-8"))
    and re.search(r"optim\b.*\.step\(", case.script.read_text("utf-8"), re.DOTALL)
]


@pytest.mark.skipif(not at_least("torch", "2.0"), reason="it steps one parameter at a time")
def test_cases_print_the_same_on_the_foreach_path(zygote, tmp_path_factory):
    took_the_path = set()
    for case in CASES:
        folder = tmp_path_factory.mktemp("foreach")
        main = f"import runpy, as_on_a_gpu\nrunpy.run_path({str(case.script)!r}, run_name='__main__')\n"
        write(folder, {"as_on_a_gpu.py": AS_ON_A_GPU, "main.py": f"{main}print(bool(as_on_a_gpu.chose))\n"})
        run = zygote.run(*case.flags, "--root", case.script.parent, "main.py", cwd=folder)
        assert run.returncode == 0, f"{case}\n{run.stderr}"
        *lines, chose = run.stdout.splitlines()
        assert not differences("\n".join(lines), case.expected), case
        took_the_path.update([case.id] * (chose == "True"))
    assert {"weight-decay-grad", "adam-epsilon", "zero-grad"} <= took_the_path
