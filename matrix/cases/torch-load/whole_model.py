# written for torch 1.0
import os

import torch

folder = os.path.join(os.path.dirname(os.path.abspath(__file__)), "fixtures")
model = torch.load(os.path.join(folder, "hardtanh.pth"))
print(model(torch.tensor([-2.0, 0.5])).tolist())
