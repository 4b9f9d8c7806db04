"""Code for torch 0.3 as a whole. The records' own cases are in matrix/cases."""

import re

from tests.cases import FOLDER, differences
from tests.runtime.projects import printed
from tests.zygote import CHECKOUT

HABITS = FOLDER.parent / "early" / "habits.py"
PROGRAM = """\
import io, pickle, threading, warnings
import torch
from torch.autograd import Variable

frozen, layer = Variable(torch.ones(1, 2), volatile=True), torch.nn.Linear(2, 2)
thread = threading.Thread(target=lambda: print(layer(frozen).requires_grad))
thread.start(), thread.join()

saved = io.BytesIO()
torch.save([frozen, layer(frozen).sum()], saved)
print(b"torchcompat" in saved.getvalue() + pickle.dumps([frozen, torch.tanh]))

mask = torch.ones(300, 1) > 0
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    mask.sum(), mask.sum(1), Variable(mask[:255]).sum(), Variable(mask).long().sum()
    mask.sum(0)
    Variable(mask).sum()
print([warning.lineno for warning in caught if "wrapped around" in str(warning.message)])
"""


def test_only_the_habits_that_the_docs_name_differ_from_the_real_release(zygote, tmp_path):
    run = zygote.run("--written-for", "0.3.1", HABITS, cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    differing = {line.split()[0] for _, line in differences(run.stdout, HABITS.with_suffix(".out").read_text("utf-8"))}
    known = (CHECKOUT / "docs" / "known-differences.md").read_text("utf-8")
    listed = re.search(r"habits\.py\).*? differ:(.*?)\.\s", known, re.DOTALL).group(1)
    assert differing == set(re.findall(r"`(\w+)`", listed))
    assert len(differing) <= 10


def test_variables_work_in_threads_stay_out_of_pickles_and_name_a_sum_that_wrapped(zygote, tmp_path):
    (tmp_path / "main.py").write_text(PROGRAM, "utf-8")
    run = zygote.run("--written-for", "0.3", "main.py", cwd=tmp_path)
    assert printed(run) == ["False", "False", "[17, 18]"]


def test_later_code_keeps_todays_variable(zygote, tmp_path):
    program = (
        "import torch\nx = torch.autograd.Variable(torch.ones(2))\nprint(type(x).__name__, x[1].dim(), x.sum().dim())"
    )
    (tmp_path / "main.py").write_text(program, "utf-8")
    assert printed(zygote.run("--written-for", "0.4", "main.py", cwd=tmp_path)) == ["Tensor 0 0"]
