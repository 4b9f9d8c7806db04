"""Wrapped layers, losses and functions leave current code, TorchScript and function transforms alone."""

import pytest
import torch

from torchcompat import versions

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
