# written for torch 0.3
# The expected output is what fixtures/save.py puts into the file.
import os

import torch

path = os.path.join(os.path.dirname(os.path.abspath(__file__)), "fixtures", "python2.pth")
with open(path, "rb") as file:
    for state in (torch.load(path), torch.load(file, "cpu")):
        print(state["name"], float(state["best"]), state["mean"].tolist())
