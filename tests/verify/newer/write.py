"""Writes the files beside it. They were written with torch 2.16, numpy 2 and Python 3.13."""

import pickle
from pathlib import Path

import numpy as np
import scipy.sparse
import torch

layer = torch.nn.Linear(2, 1)
layer.load_state_dict({"weight": torch.tensor([[1.0, 2.0]]), "bias": torch.tensor([3.0])})
optimizer = torch.optim.Adam(layer.parameters(), 0.0)
layer(torch.ones(2)).backward()
optimizer.step()
others = {"view": torch.arange(6).view(2, 3).t()[1:], "mask": torch.tensor([True, False]), "best": np.float64(0.5)}
torch.save(
    {"model": layer.state_dict(), "optimizer": optimizer.state_dict(), **others},
    Path(__file__).with_name("checkpoint.pt"),
)
cache = [np.arange(3.0), scipy.sparse.csr_matrix([[0, 4]]), Path("a"), bytearray(b"ab"), torch.tensor([7, 8])]
Path(__file__).with_name("cache.pkl").write_bytes(pickle.dumps(cache, 5))
