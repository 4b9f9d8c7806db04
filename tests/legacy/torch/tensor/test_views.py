import pytest

from tests.runtime.projects import printed, write
from torchcompat.versions import at_least

WRITES = """
import torch

hits = torch.arange(12).view(3, 4).t() > 20
hits.view(-1)[1] = 1
print(hits.long().tolist())

hits = torch.arange(12).view(3, 4).t() > 20
flat = hits[1:3].view(-1)
flat[1] = 1
hits[2, 2] = 1
print(hits.long().tolist(), flat.long().tolist())

x = torch.arange(6.0).view(2, 3).requires_grad_()
y = -x.t()
y[1:].view(-1)[1] = 7
(y * y).sum().backward()
print(y.tolist(), x.grad.tolist())
"""
ON_TORCH_1_0 = [
    "[[0, 1, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]]",
    "[[0, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]] [0, 1, 0, 0, 0, 1]",
    "[[-0.0, -3.0], [-1.0, 7.0], [-2.0, -5.0]] [[0.0, 2.0, 4.0], [6.0, -0.0, 10.0]]",
]


@pytest.mark.skipif(
    at_least("torch", "1.7") and not at_least("torch", "2.3"), reason="it can't tell who shares a storage"
)
def test_a_write_through_a_view_reaches_its_source(zygote, tmp_path):
    write(tmp_path, {"main.py": WRITES})
    assert printed(zygote.run("--written-for", "1.0", "main.py", cwd=tmp_path)) == ON_TORCH_1_0


def test_another_view_stays_with_its_source(zygote, tmp_path):
    script = """
        import torch
        hits = torch.arange(6).view(2, 3).t() > 9
        row = hits[0]
        hits.view(-1)
        hits[0, 0] = 1
        print(row.long().tolist())
    """
    write(tmp_path, {"main.py": script})
    assert printed(zygote.run("--written-for", "1.0", "main.py", cwd=tmp_path)) == ["[1, 0]"]


LOST_WRITE = """
import torch
{start}
def edit():
    y = -torch.arange(6.0).view(2, 3).t()
    row = y[0]  # which keeps `y` in its place
    flat = {source}.view(-1)
    try:
        {write}
        return y.tolist(), flat.tolist()
    except BaseException:
        print("caught")
print(edit())
"""
STARTS = {"run": "", "python": "from torchcompat.old import Old; old = Old('view-strides')"}


@pytest.mark.parametrize(
    ("command", "source", "edit"),
    [
        ("run", "y", "flat[1] = 7"),
        ("run", "y", "y[0, 1] = 7"),
        ("run", "y.data", "flat[1] = 7"),
        ("python", "old(y)", "flat[1] = 7"),
    ],
)
def test_a_write_that_reaches_only_one_side_stops_the_run(zygote, tmp_path, command, source, edit):
    write(tmp_path, {"main.py": LOST_WRITE.format(start=STARTS[command], source=source, write=edit)})
    run = getattr(zygote, command)(*["--written-for", "1.0"] * (command == "run"), "main.py", cwd=tmp_path)
    if at_least("torch", "1.7"):
        assert (run.returncode, run.stdout) == (2, "")
        assert "the view at main.py:6 had to be a copy" in run.stderr
    else:
        assert printed(run) == ["([[-0.0, 7.0], [-1.0, -4.0], [-2.0, -5.0]], [-0.0, 7.0, -1.0, -4.0, -2.0, -5.0])"]


def test_a_write_to_another_part_of_the_source_is_no_fault(zygote, tmp_path):
    script = """
        import torch
        top, bottom = (-torch.arange(8.0).view(2, 4).t()).chunk(2)
        flat = top.view(-1)
        bottom += 1
        print(flat.tolist())
    """
    write(tmp_path, {"main.py": script})
    assert printed(zygote.run("--written-for", "1.0", "main.py", cwd=tmp_path)) == ["[-0.0, -4.0, -1.0, -5.0]"]


def test_an_array_stays_with_its_source(zygote, tmp_path):
    script = """
        import torch
        y = -torch.arange(6.0).view(2, 3).t()
        array = y.numpy()
        y.view(-1)
        y[0, 0] = 7
        print(array[0].tolist())
    """
    write(tmp_path, {"main.py": script})
    assert printed(zygote.run("--written-for", "1.0", "main.py", cwd=tmp_path)) == ["[7.0, -3.0]"]
