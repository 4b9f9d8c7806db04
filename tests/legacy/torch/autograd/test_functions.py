import gc
import pickle
import weakref

import pytest
import torch

from torchcompat import versions
from torchcompat.legacy.torch.autograd import functions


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
