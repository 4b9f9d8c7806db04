"""What the cases can't show about the layers, losses and numerical stand-ins: bad input, and that they do no harm."""

import argparse
import gc
import pickle
import warnings
import weakref

import pytest
import torch

from torchcompat import effects, versions
from torchcompat.legacy.torch import cuda, distributed, fft, lapack
from torchcompat.legacy.torch.autograd import functions
from torchcompat.legacy.torch.tensor import mask_shapes

AS_TODAY = """
import pickle, types, torch, torch.nn.functional as F
if all(hasattr(torch, name) for name in torch.__all__):  # not so in 1.6 and 1.7
    from torch import *
from torch import nn
from torch.jit import *

torch.manual_seed(0)
image, scores = torch.rand(1, 1, 5, 5), torch.rand(4, requires_grad=True)
print(F.interpolate(image, scale_factor=1.5, mode="bilinear").sum(), nn.BatchNorm2d(2).weight)
print(nn.BCELoss()(scores, torch.ones(4)), F.dropout(scores), scores.clamp(0.2, 0.8), torch.max(scores, 1 - scores))
print(pickle.dumps(nn.Upsample(scale_factor=2), 2), nn.Conv2d(1, 1, 1))
if isinstance(torch.fft, types.ModuleType):
    print(torch.fft.rfft(scores), torch.stft(image.view(-1), 8, return_complex=True).sum())
"""

SCRIPTED = """
import torch, torch.nn.functional as F
from torch import nn

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.up, self.bce, self.nll = nn.Upsample(scale_factor=2.0), nn.BCELoss(), nn.CrossEntropyLoss()

    def forward(self, x):
        y = F.interpolate(self.up(x), scale_factor=2.0).clamp(0.1, 0.9)
        return self.bce(y, y) + self.nll(y, y[:, 0].long())

x = torch.rand(1, 2, 2, 2)
print(torch.allclose(torch.jit.script(Net())(x), Net()(x)))
"""

WITHOUT_VALUES = """
import torch, torch.nn.functional as F

def loss(x):
    return F.binary_cross_entropy(x, x) + F.margin_ranking_loss(x, x, x) + torch.max(x.clamp(0, 1), x * 0).sum()

x = torch.tensor([[0.25, 0.5]])
print(torch.vmap(loss)(x).shape, loss(x.to("meta")).shape, torch.fx.symbolic_trace(loss)(x).shape)
print(torch.vmap(torch.func.grad(lambda row: row.clamp(0.25, 1).sum()))(x).tolist())
"""


def test_code_for_the_installed_torch_is_left_alone(zygote, tmp_path):
    script = tmp_path / "today.py"
    script.write_text(AS_TODAY)
    plain = zygote.python(script, cwd=tmp_path)
    shimmed = zygote.run("--written-for", torch.__version__.partition("+")[0], script, cwd=tmp_path)
    assert (plain.returncode, shimmed.returncode) == (0, 0), plain.stderr + shimmed.stderr
    assert shimmed.stdout == plain.stdout


@pytest.mark.skipif(not versions.at_least("torch", "1.4"), reason="this torch can't script such a module")
def test_wrapped_layers_can_be_scripted(zygote, tmp_path):
    script = tmp_path / "scripted.py"
    script.write_text(SCRIPTED)
    run = zygote.run("--written-for", "1.0", "--cpu", script, cwd=tmp_path)
    assert run.stdout == "True\n", run.stderr


@pytest.mark.skipif(not versions.at_least("torch", "2.0"), reason="this torch has no vmap")
def test_wrappers_work_on_tensors_that_have_no_values(zygote, tmp_path):
    script = tmp_path / "transforms.py"
    script.write_text(WITHOUT_VALUES)
    run = zygote.run("--written-for", "2.0", script, cwd=tmp_path)
    assert run.stdout == "torch.Size([1]) torch.Size([]) torch.Size([])\n[[1.0, 1.0]]\n", run.stderr


@pytest.mark.skipif(not versions.at_least("torch", "1.8"), reason="this torch has the functions itself")
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fft.fft(torch.ones(4, 3), 1), "last dimension of 2"),
        (lambda: fft.rfft(torch.ones(4), 2), "signal_ndim"),
        (lambda: fft.rfft(torch.ones(2, 2, 2, 2), 4), "signal_ndim"),
        (lambda: fft.irfft(torch.ones(3, 2), 1, signal_sizes=(8,)), "do not fit"),
        (lambda: fft.irfft(torch.ones(3, 2), 1, onesided=False, signal_sizes=(4,)), "do not fit"),
        (lambda: lapack.gesv(torch.ones(2), torch.eye(2)), "at least 2 dimensions"),
        (lambda: lapack.pstrf(torch.ones(2, 2)), "rank deficient"),
        (lambda: lapack.gels(torch.ones(3, 1), torch.eye(3, 2) * torch.eye(1, 2)), "full rank|is zero"),
    ],
)
def test_what_old_torch_refused_is_refused(call, message):
    with pytest.raises(RuntimeError, match=message):
        call()


class Square(torch.autograd.Function):
    def __init__(self):
        self.gain = 2

    def forward(self, x):
        self.save_for_backward(x)
        return x * x

    def backward(self, grad):
        return self.gain * self.saved_tensors[0] * grad


needs_bridge = pytest.mark.skipif(not versions.at_least("torch", "1.5"), reason="this torch calls instances itself")


@needs_bridge
def test_one_legacy_function_can_be_used_twice_and_keeps_only_its_own_state():
    square, x = Square(), torch.tensor(3.0, requires_grad=True)
    functions.call_instance(None, square, functions.call_instance(None, square, x)).backward()
    assert x.grad.item() == 4 * 3**3
    assert pickle.dumps(vars(square)) == pickle.dumps({"gain": 2})


@needs_bridge
def test_legacy_function_frees_its_graph_without_the_collector():
    gc.disable()
    try:
        square = Square()
        output = functions.call_instance(None, square, torch.ones(2, requires_grad=True))
        alive = weakref.ref(square)
        del square, output
        assert alive() is None
    finally:
        gc.enable()


def test_cpu_leaves_other_arguments_of_to_alone():
    moved = cuda.move(torch.Tensor.to, torch.ones(1), torch.float64, True)
    assert moved.dtype == torch.float64


@pytest.mark.parametrize(
    ("option", "rank", "left"), [("--local_rank", 3, []), ("--local-rank", 3, []), ("--rank", None, ["--local-rank=3"])]
)
def test_local_rank_is_respelled_only_for_a_parser_that_needs_it(option, rank, left):
    parser = argparse.ArgumentParser()
    parser.add_argument(option, type=int, dest="rank")
    options, unknown = distributed.parse_known_args(
        argparse.ArgumentParser.parse_known_args, parser, ["--local-rank=3"]
    )
    assert (options.rank, unknown) == (rank, left)


@pytest.mark.skipif(not versions.at_least("torch", "1.8"), reason="this torch has its own irfft")
@pytest.mark.parametrize("sizes", [(4, 6), (5, 7), (3, 4, 6)])
def test_irfft_warns_only_of_a_spectrum_that_no_real_signal_has(sizes):
    spectrum = fft.rfft(torch.rand(2, *sizes), len(sizes))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        fft.irfft(spectrum, len(sizes), signal_sizes=sizes)
    with pytest.warns(effects.InexactWarning, match="no real signal"):
        fft.irfft(spectrum + torch.rand_like(spectrum), len(sizes), signal_sizes=sizes)


def test_mask_is_not_refitted_where_it_is_transposed_or_means_something_today():
    with pytest.raises((IndexError, RuntimeError), match="shape of the mask"):
        mask_shapes.assignable(None, torch.ones(2, 3))[torch.ones(3, 2) > 0] = 0
    row, column = torch.arange(3.0).view(1, 3), torch.tensor([[1], [0], [0]]) > 0
    assert mask_shapes.with_fitted_mask(torch.masked_select, row, column).tolist() == [0, 1, 2]


@pytest.mark.skipif(not versions.at_least("torch", "1.3"), reason="this torch has its own gels")
def test_gels_of_zeros_gives_zeros_as_on_torch_1_0():
    assert lapack.gels(torch.ones(3, 1), torch.zeros(3, 2))[0].tolist() == [[0], [0], [0]]
