# written for torch 1.0
import argparse
import collections
import os
import pathlib

import numpy as np
import torch

weight = torch.arange(6.0).view(2, 3)
state = {
    "args": argparse.Namespace(root=pathlib.Path("data"), device=torch.device("cpu")),
    "history": collections.defaultdict(list, loss=[np.float32(0.5)]),
    "recent": collections.deque([1, 2], maxlen=2),
    "confusion": np.eye(2, dtype=np.int32),
    "weights": collections.OrderedDict(whole=torch.nn.Parameter(weight), row=weight[1]),
}
torch.save(state, "state.pt")
for path in ("state.pt", os.path.join(os.path.dirname(os.path.abspath(__file__)), "saved_by_1_0.pth")):
    loaded = torch.load(path, map_location=lambda storage, location: storage)
    print(loaded["args"].root, loaded["args"].device, loaded["recent"], loaded["confusion"].tolist())
    print(type(loaded["history"]["loss"][0]).__name__, loaded["history"]["new"])
    loaded["weights"]["row"].zero_()
    print(type(loaded["weights"]["whole"]).__name__, loaded["weights"]["whole"].tolist())
# saved_by_1_0.pth is the state.pt that this script leaves under torch 1.0.1.
