"""What the shims of indexing, edits in place and masks must leave as it is."""

import pytest

from torchcompat import versions

REFUSED = """
import torch

def refuses(statement):
    x, leaf, weight = torch.arange(6.0), torch.zeros(3, requires_grad=True), torch.ones(3, requires_grad=True)
    rows = (weight * 1).expand(2, 3)
    try:
        statement(x, leaf, weight, rows)
    except (IndexError, RuntimeError):
        return x.tolist() == list(range(6)) and leaf.tolist() == [0, 0, 0]
    return False

def shift_back(x, *_):
    x[1:] = x[:-1]
def permute(x, *_):
    x[torch.arange(6).flip(0)] = x
def collect_results(x, leaf, weight, rows):
    leaf[0] = weight.sum()
def add_with_gradients(x, leaf, weight, rows):
    rows += 1
def miss(x, *_):
    x[6] = 1

print([each.__name__ for each in (shift_back, permute, collect_results, add_with_gradients, miss)
       if not refuses(each)])
"""

NOT_TORCH = """
import collections, numpy as np, torch

class Recording(torch.Tensor):
    def __setitem__(self, index, value):
        print("set", index, value)

def LongTensor(items):
    print("called once")
    raise TypeError("cannot be interpreted as an integer")

key, counts, array = torch.ones(2).byte(), collections.Counter(), np.zeros((3, 3))
counts[key] += 1
print(next(iter(counts)) is key)
array[1:] = array[:-1] + 1
array[np.array([[0, 1], [1, 2]])] += 1
print(array.tolist())
Recording(2)[0] = 1
try:
    LongTensor([1.5])
except TypeError as error:
    print(error)
"""

# Reading a value of a tensor on "meta" raises, as it would wait on a GPU.
WITHOUT_VALUES = """
import torch

x, labels = torch.ones(4, 4, device="meta", requires_grad=True), torch.ones(4, dtype=torch.long, device="meta")
half = x[0, 0].detach()
results = [x.clamp(0, 1), torch.max(x, x * 0), x.max(), x.min(1)[1], x.argmax(), labels * half, labels >= 0.5]
results += [labels.clamp(half, half), torch.randn_like(x.t()), *(x * 2).chunk(2), torch.irfft(x.view(2, 4, 2), 2)]
results += [torch.zeros_like(x).scatter_(1, labels[:, None], half)]
print({result.device.type for result in results})
"""


def run_as_old(zygote, tmp_path, source):
    script = tmp_path / "main.py"
    script.write_text(source)
    run = zygote.run("--written-for", "1.0", script, cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    return run


@pytest.mark.skipif(not versions.at_least("torch", "1.8"), reason="earlier releases lack the checks")
def test_edits_with_no_sure_old_result_are_still_refused(zygote, tmp_path):
    assert run_as_old(zygote, tmp_path, REFUSED).stdout == "[]\n"


def test_containers_arrays_subclasses_and_namesakes_are_left_alone(zygote, tmp_path):
    run = run_as_old(zygote, tmp_path, NOT_TORCH)
    assert run.stdout == zygote.python(tmp_path / "main.py", cwd=tmp_path).stdout
    assert "no shim took effect" in run.stderr


@pytest.mark.skipif(not versions.at_least("torch", "2.6"), reason="earlier releases lack these kernels for meta")
def test_no_value_is_read_off_the_cpu(zygote, tmp_path):
    assert run_as_old(zygote, tmp_path, WITHOUT_VALUES).stdout == "{'meta'}\n"
