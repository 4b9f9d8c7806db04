# written for torch 1.0
import pickle

import torch


class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.clip = torch.nn.Hardtanh()

    def forward(self, x):
        return 2 * self.clip(x)


# A checkpoint that torch.save did not write, so that it is not trusted as the run's own.
with open("net.pt", "wb") as file:
    for part in (torch.serialization.MAGIC_NUMBER, torch.serialization.PROTOCOL_VERSION, {}, Net(), []):
        pickle.dump(part, file, 2)
net = torch.load("net.pt")
print(net(torch.tensor([-2.0, 0.25])).tolist())
