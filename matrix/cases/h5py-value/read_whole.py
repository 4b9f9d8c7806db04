# written for torch 1.1
import enum

import h5py
import numpy as np
import torch

with h5py.File("patches.h5", "w") as store:
    store["low"] = np.arange(6, dtype="float32").reshape(2, 3)
    store["scale"] = 4
    store["name"] = "Set5"
    store["raw"] = b"Set5"
    store["fixed"] = np.array([b"ab", b"cd"])
with h5py.File("patches.h5", "r") as store:
    print(torch.from_numpy(store["low"].value).sum(1).tolist())
    print(int(store["scale"].value), repr(store["name"].value), store["raw"].value, store["fixed"].value.tolist())
    print(hasattr(store, "value"), enum.Enum("Mode", "TRAIN").TRAIN.value)
