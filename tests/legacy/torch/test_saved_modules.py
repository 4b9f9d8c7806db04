import io

import pytest
import torch
from torch import nn

from tests.cases import FOLDER
from tests.legacy._safe_pickle.test_unpickler import saved
from tests.runtime.projects import printed
from torchcompat import versions
from torchcompat.legacy._safe_pickle import unpickler
from torchcompat.legacy.torch import saved_modules


@pytest.mark.skipif(not versions.at_least("torch", "1.7"), reason="needs the convolution's later attributes")
@pytest.mark.parametrize(
    ("mode", "is_old", "width"), [("circular", True, 5), ("reflect", True, 7), ("circular", False, 7)]
)
def test_a_convolution_pads_as_the_release_that_saved_it(mode, is_old, width):
    state = dict(vars(torch.nn.Conv1d(1, 1, 3, padding=2, padding_mode=mode)))
    if is_old:
        del state["_reversed_padding_repeated_twice"]
    layer = torch.nn.Conv1d.__new__(torch.nn.Conv1d)
    saved_modules.restore(torch.nn.Module.__setstate__, layer, state)
    assert layer(torch.ones(1, 1, 5)).shape[-1] == width
    assert layer.padding_mode == mode.replace("reflect", "zeros")


def without(model, *names):
    """The model as a release saved it that lacked these layers, attributes or buffers."""
    for layer in model.modules():
        for name in names:
            for table in (layer._modules, layer._buffers, vars(layer)):
                table.pop(name, None)
    return model


@pytest.fixture
def reloaded(monkeypatch):
    original = nn.Module.__setstate__
    monkeypatch.setattr(nn.Module, "__setstate__", lambda *args: saved_modules.restore(original, *args))
    return lambda model: unpickler.load_plain(torch.load, io.BytesIO(saved(model)))


def test_the_options_of_0_3_keep_their_meaning(reloaded):
    x = torch.arange(8.0).view(1, 2, 2, 2)
    loss = without(nn.L1Loss(), "reduction")
    loss.size_average = False
    assert reloaded(loss)(x, 0 * x) == 28
    loss.reduce = False
    assert reloaded(loss)(x, 0 * x).shape == x.shape

    upsample = without(nn.Upsample(size=(2, 4), mode="bilinear"), "align_corners")
    assert reloaded(upsample)(3 * x)[0, 0, 0].tolist() == pytest.approx([0, 1, 2, 3])

    norm = without(nn.InstanceNorm2d(2, track_running_stats=True), "track_running_stats", "num_batches_tracked")
    norm.use_running_stats = False
    assert reloaded(norm).eval()(x).mean().item() == pytest.approx(0, abs=1e-6)


@pytest.mark.slow
@pytest.mark.skipif(not versions.at_least("torchvision", "0.13"), reason="its head has not changed yet")
def test_a_region_proposal_head_keeps_its_relu(reloaded):
    from torchvision.models.detection.rpn import RPNHead

    head, x = RPNHead(4, 2), torch.randn(1, 4, 3, 3)
    expected, names = head([x])[0][0], list(head.state_dict())
    head.conv = head.conv[0][0]
    assert torch.equal(reloaded(head)([x])[0][0], expected) and list(reloaded(head).state_dict()) == names


@pytest.mark.slow
@pytest.mark.skipif(not versions.at_least("torchvision", "0.13"), reason="it has not gained all these layers yet")
def test_an_inception_keeps_its_last_child_and_follows_eval(reloaded):
    from torchvision.models import Inception3

    model = Inception3.__new__(Inception3)
    nn.Module.__init__(model)
    model.stem, model.fc = nn.ReLU(), nn.Linear(1, 1)
    loaded = reloaded(model).eval()
    assert [name for name, _ in loaded.named_children()] == ["stem", "dropout", "fc"] and not loaded.dropout.training
    assert reloaded(loaded).maxpool1(torch.ones(1, 1, 5, 5)).shape == (1, 1, 2, 2)


def test_a_layer_that_names_its_backend_loads_in_the_earliest_code(zygote, tmp_path):
    (tmp_path / "main.py").write_text("import sys, torch\nprint(type(torch.load(sys.argv[1])).__name__)\n")
    layer = FOLDER / "torch-load" / "fixtures" / "hardtanh.pth"
    assert printed(zygote.run("--written-for", "0.1", "main.py", layer, cwd=tmp_path)) == ["Hardtanh"]
