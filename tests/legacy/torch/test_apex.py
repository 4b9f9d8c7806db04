"""apex's kernels need a GPU, so these are held to torch's own optimizers and layers, and to worked examples."""

import copy
import math
import pickle
from pathlib import Path

import pytest
import torch
from torch import nn, optim

from tests.runtime.projects import needs_posix, printed, write
from torchcompat import context, versions
from torchcompat.effects import InexactWarning
from torchcompat.legacy.torch.apex import amp, fp16_names, normalization
from torchcompat.legacy.torch.apex.optimizers import FusedAdagrad, FusedAdam, FusedLAMB, FusedNovoGrad, FusedSGD


def trained(kind, options, steps=3):
    """From the weights (3, 4), with a resume after each step. The first gradient is (6, 8)."""
    weights, state = nn.Parameter(torch.tensor([3.0, 4.0])), None
    for _ in range(steps):
        optimizer = kind([weights], lr=0.1, **options)
        if state:
            optimizer.load_state_dict(pickle.loads(state))
        optimizer.zero_grad()
        weights.pow(2).sum().backward()
        optimizer.step()
        state = pickle.dumps(optimizer.state_dict())
    return weights.tolist()


@pytest.mark.parametrize(
    ("fused", "plain", "options"),
    [
        (FusedSGD, optim.SGD, {"momentum": 0.9, "dampening": 0.5, "weight_decay": 0.1}),
        (FusedSGD, optim.SGD, {"momentum": 0.9, "nesterov": True}),
        (FusedAdagrad, optim.Adagrad, {"weight_decay": 0.1}),
        (lambda *args, **options: FusedAdam(*args, adam_w_mode=False, **options), optim.Adam, {"weight_decay": 2}),
        *[(FusedAdam, getattr(optim, "AdamW", 0), {"weight_decay": 0.5, "eps": 1})] * versions.at_least("torch", "1.3"),
    ],
)
def test_an_optimizer_that_torch_has_too(fused, plain, options):
    assert trained(fused, options) == pytest.approx(trained(plain, options), rel=1e-5)


@pytest.mark.parametrize(
    ("kind", "options", "change"),
    [
        (FusedAdam, {"eps": 2, "weight_decay": 1}, (6 / 8 + 3, 8 / 10 + 4)),
        (FusedAdam, {"eps": 2, "betas": (0, 0.75), "weight_decay": 1, "max_grad_norm": 1}, (4.2 / 2, (8 / 6 + 4) / 2)),
        (FusedAdam, {"eps": 0.1, "betas": (0, 0), "eps_inside_sqrt": True}, (6 / 36.1**0.5, 8 / 64.1**0.5)),
        (FusedLAMB, {"eps": 0.2, "weight_decay": 0}, (0.6 / 0.8, 0.8 / 1)),  # clipped, and not adapted
        (FusedLAMB, {"weight_decay": 1}, (4 * 5 / math.hypot(4, 5), 5 * 5 / math.hypot(4, 5))),
        (FusedNovoGrad, {"betas": (0.9, 0.75), "weight_decay": 1}, (6 / 20 + 3, 8 / 20 + 4)),
        (FusedNovoGrad, {"betas": (0.5, 0), "norm_type": 0, "grad_averaging": False}, (6 / 4, 8 / 4)),
        (FusedNovoGrad, {"init_zero": True, "reg_inside_moment": True, "weight_decay": 1}, (3.6, 4.8)),
        (FusedSGD, {"momentum": 0.5, "nesterov": True, "weight_decay": 1, "wd_after_momentum": True}, (12, 16)),
        (FusedAdagrad, {"adagrad_w_mode": True, "weight_decay": 1}, (4, 5)),
    ],
)
def test_a_first_step(kind, options, change):
    assert trained(kind, options, steps=1) == pytest.approx([3 - 0.1 * change[0], 4 - 0.1 * change[1]], rel=1e-5)


def test_adam_is_that_of_the_projects_time():
    options = {"eps": 2, "weight_decay": 1}
    early, late = (context.call_as_of(version, trained, FusedAdam, options) for version in ("1.1", "1.2"))
    assert early == trained(FusedAdam, {**options, "max_grad_norm": 0}) != late


def test_the_scale_grows_and_resumes():
    state, model = amp.Amp(), nn.Linear(1, 1)
    with pytest.warns(InexactWarning, match="O2 runs in float32"):
        model, optimizer = state.initialize(model, optim.SGD(model.parameters(), 0.1), opt_level="O2")
    state.load_state_dict({"loss_scaler0": {"loss_scale": 8.0, "unskipped": 1999}})
    with state.scale_loss(model(torch.ones(1)).sum(), optimizer) as scaled:
        scaled.backward()
        assert model.weight.grad.item() == 8
    assert model.weight.grad.item() == 1
    assert state.state_dict() == {"loss_scaler0": {"loss_scale": 16.0, "unskipped": 0}}


def test_a_copy_of_a_model_uses_its_own_weights():
    model = amp.Amp().initialize(nn.Linear(1, 1, bias=False), opt_level="O0")
    average = copy.deepcopy(model)
    average.weight.data.fill_(5)
    assert average(torch.ones(1)).item() == 5


@pytest.mark.skipif(not versions.at_least("torch", "2.3"), reason="the CPU's autocast needs it for half precision")
def test_autocast_with_the_cpu_in_place_of_the_gpu(monkeypatch):
    class Net(nn.Linear):
        def forward(self, x):
            result = super().forward(x)
            return {"result": result, "dtypes": [result.dtype, amp.float_function(super().forward)(result).dtype]}

    monkeypatch.setattr(amp, "_DEVICE", "cpu")
    with pytest.warns(InexactWarning, match="autocast"):
        model = amp.Amp().initialize(Net(2, 2))
    outputs = model(torch.ones(1, 2))
    assert (outputs["result"].dtype, outputs["dtypes"]) == (torch.float32, [torch.float16, torch.float32])
    with pytest.raises(RuntimeError):
        model(torch.ones(1, 3))
    assert model.forward(torch.ones(1, 2))["result"].dtype == torch.float32


def test_what_is_for_half_precision_says_so():
    with pytest.raises(NotImplementedError, match="has no FP16_Optimizer; turn the project's fp16 option off"):
        fp16_names(None)["FP16_Optimizer"](None)


def test_batch_norm_with_its_channels_last():
    x = torch.arange(24.0).view(2, 3, 2, 2).sin()
    plain = nn.BatchNorm2d(3)
    converted = normalization.convert_syncbn_model(copy.deepcopy(plain), channel_last=True)
    assert torch.allclose(converted(x.permute(0, 2, 3, 1)), plain(x).permute(0, 2, 3, 1), atol=1e-6)


def test_pypis_apex_does_not_count_and_todays_gets_back_what_it_dropped(zygote, tmp_path):
    script = "import sys\nsys.path.insert(0, sys.argv[1])\nfrom apex import amp, optimizers\n"
    write(tmp_path, {"project/main.py": script + "print(amp.initialize.__name__, hasattr(optimizers, 'FusedAdam'))"})
    write(tmp_path, {"pypi/apex/__init__.py": "import pyramid"})
    write(tmp_path, {"nvidia/apex/__init__.py": "", "nvidia/apex/optimizers/__init__.py": ""})
    for folder, is_replaced in (("pypi", True), ("nvidia", False)):
        run = zygote.run("--written-for", "1.0", "main.py", tmp_path / folder, cwd=tmp_path / "project")
        assert printed(run) == [f"initialize {is_replaced}"]


@needs_posix
def test_two_ranks_train_as_one_process_on_both_batches(zygote, tmp_path):
    assert printed(zygote.python(Path(__file__).with_name("apex_ranks.py"), cwd=tmp_path))[-1] == "[0, 0]"
