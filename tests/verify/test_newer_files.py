"""The reference reads what today's libraries wrote. On old releases none of this loads by itself."""

import os
import struct
import subprocess
import sys
from pathlib import Path

import pytest

READER = """
import pickle, sys
from torchcompat.runtime.importing import when_imported
from torchcompat.trace.probe import Probe
from torchcompat.trace.probing import newer_files
newer_files.install(Probe("."), when_imported)
import torch, torchvision
trusting = {"weights_only": False} if "weights_only" in torch.serialization.load.__code__.co_varnames else {}
saved = torch.load(sys.argv[1] + "/checkpoint.pt", map_location="cpu", **trusting)
layer = torch.nn.Linear(2, 1)
layer.load_state_dict(saved["model"])
optimizer = torch.optim.Adam(layer.parameters())
optimizer.load_state_dict(saved["optimizer"])
layer(torch.ones(2)).backward()
optimizer.step()
print(layer(torch.ones(2)).item(), int(optimizer.state[layer.bias]["step"]))
print(saved["view"].tolist(), saved["mask"].long().tolist(), saved["best"])
array, sparse, path, raw, tensor = pickle.load(open(sys.argv[1] + "/cache.pkl", "rb"))
print(array.tolist(), sparse.toarray().tolist(), path, bytes(raw), tensor.tolist())
assert pickle.loads(pickle.dumps([pickle.loads, torch.load])) == [pickle.loads, torch.load]
image, label = torchvision.datasets.MNIST("data", train=False)[1]
print(image.size, image.getpixel((1, 0)), int(label))
"""


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="the pickle holds a PosixPath")
def test_checkpoints_pickles_and_mnist(tmp_path):
    raw = tmp_path / "data/MNIST/raw"
    raw.mkdir(parents=True)
    for part in ("train", "t10k"):
        images = struct.pack(">4I", 0x803, 2, 2, 2) + bytes(range(8))
        for name, data in (("images-idx3", images), ("labels-idx1", struct.pack(">2I", 0x801, 2) + b"\3\5")):
            (raw / f"{part}-{name}-ubyte").write_bytes(data)
    command = [sys.executable, "-c", READER, str(Path(__file__).with_name("newer"))]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    expected = ["6.0 2", "[[1, 4], [2, 5]] [1, 0] 0.5", "[0.0, 1.0, 2.0] [[0, 4]] a b'ab' [7, 8]", "(2, 2) 5 5"]
    assert done.stdout.splitlines() == expected, done.stderr
