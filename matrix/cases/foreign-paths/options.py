# written for torch 1.0
# What it prints on the system that the paths belong to. It was worked out, and not recorded there.
import os
import pathlib

import torch


class Options:
    def __setstate__(self, state):  # so that only trust can load it
        vars(self).update(state)


class PathOfTheOtherSystem:
    def __reduce__(self):
        return pathlib.PosixPath if os.name == "nt" else pathlib.WindowsPath, ("runs", "first")


options = Options()
options.folder = PathOfTheOtherSystem()
torch.save({"folder": options.folder}, "plain.pt")
torch.save(options, "whole.pt")
print(torch.load("plain.pt")["folder"].parts, torch.load("whole.pt").folder.parts)
