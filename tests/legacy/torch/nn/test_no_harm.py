"""Layers, losses and optimizers in ordinary use behave as in plain Python. Their old results are in matrix/cases."""

import json

import pytest

from tests.cases import differences
from torchcompat.versions import at_least

ORDINARY = """
import copy, pickle, warnings
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils import data

warnings.simplefilter("ignore")
torch.manual_seed(0)

def show(tensor):
    print(tuple(tensor.shape), f"{tensor.sum().item():.4f}")

image, sequence = torch.rand(2, 2, 4, 4), torch.rand(3, 2, 4)
layers = [
    (nn.Sequential(nn.Conv2d(2, 2, 3, padding=1), nn.ReLU(), nn.InstanceNorm2d(2), nn.MaxPool2d(2)), [image]),
    (nn.Sequential(nn.AvgPool2d((2, 3), 1), nn.Dropout3d(0.0)), [image]),
    (nn.Sequential(nn.Conv1d(2, 2, 2), nn.ConvTranspose1d(2, 2, 2), nn.MaxPool1d(2)), [sequence]),
    (nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 4, dropout=0.0), 1), [sequence]),
    (nn.TransformerDecoderLayer(4, 2, 4, dropout=0.0), [sequence, sequence]),
    (nn.PairwiseDistance(), [image[0, 0], image[1, 0]]),
    (nn.CosineSimilarity(), [image, image * 2]),
    (nn.KLDivLoss(reduction="sum"), [image.log(), F.relu(image - 0.5)]),
    (nn.MSELoss(), [image, image[:1]]),
    (nn.CrossEntropyLoss(torch.ones(2)), [image, torch.zeros(2, 4, 4).long()]),
]
for layer, inputs in layers:
    show(pickle.loads(pickle.dumps(copy.deepcopy(layer)))(*inputs))
    if hasattr(torch.jit, "script"):
        assert torch.allclose(torch.jit.script(layer)(*inputs), layer(*inputs), atol=1e-5)

# Two networks that take turns: one's graph waits while the other steps, and nothing stale is used.
maker, critic = nn.Sequential(nn.Linear(2, 2), nn.ReLU(), nn.Linear(2, 2)), nn.Linear(2, 1)
making = torch.optim.Adam(maker.parameters(), weight_decay=0.1)
judging = torch.optim.SGD(critic.parameters(), 0.1, weight_decay=0.1)
for _ in range(3):
    fake = maker(torch.rand(3, 2))
    judging.zero_grad(set_to_none=False)
    critic(fake.detach()).mean().backward()
    judging.step()
    making.zero_grad(set_to_none=False)
    critic(fake).mean().backward(torch.tensor(-1.0))
    making.step()
    show(fake)
print(list(nn.ModuleDict({"a": maker, "b": critic})), making.param_groups[0]["weight_decay"])
print([batch.tolist() for batch in data.DataLoader(data.Subset([1, 2, 3], [2, 0]), 2)])
show(torch.distributions.Normal(image, 1.0).log_prob(image))
"""

MISTAKES = """
import torch
from torch import nn

def stale():
    net = nn.Sequential(nn.Linear(1, 1), nn.Linear(1, 1))
    loss = net(torch.ones(1)).sum()
    loss.backward(retain_graph=True)
    torch.optim.SGD(net.parameters(), 0.1).step()
    loss.backward()

for mistake in (
    stale,
    lambda: torch.distributions.Normal(torch.tensor(float("nan")), 1.0),
    lambda: torch.normal(torch.zeros(1), -torch.ones(1)),
    lambda: nn.MaxPool2d(2)(torch.ones(1, 1, 1, 1)),
    lambda: nn.InstanceNorm2d(1)(torch.ones(2, 1, 1, 1)),
    lambda: nn.Conv2d(1, 1, 1, padding_mode="same"),
):
    try:
        mistake()
    except Exception as error:
        print(type(error).__name__)
"""

ON_A_GPU = """
import torch
import torch.nn.functional as F
from torch import distributions, nn
from torch._subclasses import FakeTensorMode

# These tensors have a device and no values, so any read of one raises.
with FakeTensorMode():
    x, y = torch.rand(2, 3, device="cuda", requires_grad=True), torch.rand(2, 3, device="cuda")
    classes, weight = torch.zeros(2, dtype=torch.int32, device="cuda"), torch.ones(1, 3, device="cuda")
    results = [
        F.cross_entropy(x, classes, weight),
        nn.NLLLoss(weight)(x, classes),
        F.binary_cross_entropy(x, y.reshape(-1)),
        nn.BCELoss()(x, y),
        F.kl_div(x, y, reduction="sum"),
        F.cosine_similarity(x, y),
        F.cosine_embedding_loss(x, y, torch.ones(2, 1, device="cuda")),
        F.gumbel_softmax(x),
        F.relu(x),
        x.clamp(0, 1),
        torch.max(x, y),
        distributions.LogNormal(x, y).log_prob(y),
        distributions.Categorical(x).sample((2,)),
    ]
print({result.device.type for result in results})
"""


def compare(zygote, folder, program, *flags):
    (folder / "program.py").write_text(program)
    plain = zygote.python("program.py", cwd=folder)
    shimmed = zygote.run(*flags, "--report", "report.json", "program.py", cwd=folder)
    assert (plain.returncode, shimmed.returncode) == (0, 0), plain.stderr + shimmed.stderr
    assert not differences(shimmed.stdout, plain.stdout)
    return {effect["id"] for effect in json.loads((folder / "report.json").read_text())["effects"]}


@pytest.mark.skipif(not at_least("torch", "1.7"), reason="the program is written for torch 1.7")
def test_ordinary_code_gives_the_same_results_and_is_not_reported(zygote, tmp_path):
    undecidable = set() if at_least("torch", "2.1") else {"step-before-backward"}
    assert compare(zygote, tmp_path, ORDINARY, "--written-for", "1.4") <= {"torchscript-names", *undecidable}


def test_code_of_unknown_age_keeps_the_errors_that_show_its_mistakes(zygote, tmp_path):
    assert not compare(zygote, tmp_path, MISTAKES)


@pytest.mark.skipif(not at_least("torch", "2.16"), reason="earlier fake tensors ask for a driver to record a graph")
def test_no_value_is_read_from_a_gpu(zygote, tmp_path):
    (tmp_path / "program.py").write_text(ON_A_GPU)
    run = zygote.run("--written-for", "1.0", "program.py", cwd=tmp_path)
    assert run.stdout == "{'cuda'}\n", run.stderr
