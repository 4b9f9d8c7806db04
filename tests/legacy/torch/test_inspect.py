import torch

from torchcompat import context
from torchcompat.legacy.torch import _inspect


def test_flags_that_were_left_unread_are_noted_at_exit(monkeypatch):
    noted = []
    monkeypatch.setattr(context.current, "listeners", [noted.append])
    for flag, shim in ((0, "clamp-gradient"), (1, "clamp-gradient"), (0, "clamp-gradient"), (0, "bce-saturation")):
        _inspect.note_at_exit(torch.tensor(flag) > 0, shim)
    assert noted == []
    _inspect._read_flags()
    assert noted == ["clamp-gradient"]
