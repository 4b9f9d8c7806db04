import pytest
import torch

from torchcompat.legacy.torch.autograd import relu
from torchcompat.versions import at_least

pytestmark = pytest.mark.skipif(not at_least("torch", "1.10"), reason="this torch's ReLU keeps its input itself")


@pytest.fixture
def apply(monkeypatch):
    monkeypatch.setattr(relu, "_was_edited", False)
    layer = torch.nn.ReLU()
    return lambda x: relu.relu_layer(torch.nn.ReLU.forward, layer, x)


def test_a_layer_whose_results_are_left_alone_goes_back_to_todays_relu(apply):
    kinds = []
    for _ in range(3):
        y = apply(torch.ones(1, requires_grad=True))
        kinds.append(y.grad_fn.name()[:4])
        y.backward()
    assert kinds == ["Thre", "Thre", "Relu"]


def test_a_shared_layer_may_be_edited_after_any_of_its_uses_in_any_pass(apply):
    x = torch.tensor([-1.0, 1.0], requires_grad=True)
    for _ in range(5):
        y = x
        for _ in range(30):
            y = apply(y)
        y *= 2
        y.sum().backward()
    assert x.grad.tolist() == [0, 10]
