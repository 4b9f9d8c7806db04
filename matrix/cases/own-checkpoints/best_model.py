# written for torch 1.0
import io
import shutil

import torch


class Net(torch.nn.Module):
    def __init__(self, value):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.tensor([value]))

    def __setstate__(self, state):  # so that only trust can load it
        super().__setstate__(state)


for epoch in (1.5, 2.5):
    torch.save({"model": Net(epoch), "epoch": epoch}, "last.pt")
    if epoch < 2:
        shutil.copyfile("last.pt", "best.pt")
print([torch.load(name, map_location="cpu")["model"].eval().weight.tolist() for name in ("best.pt", "last.pt")])

buffer = io.BytesIO()
torch.save(Net(3.5), buffer)
buffer.seek(0)
model = torch.load(buffer)
print(model.weight.tolist())
