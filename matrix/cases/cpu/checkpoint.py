# written for torch 1.0
# run with: --cpu
# The numbers are exact on any device. They were worked out, not recorded on a GPU.
import torch

# A checkpoint from a GPU differs only in the place that is noted for each storage.
torch.serialization.register_package(0, lambda storage: "cuda:0", lambda storage, location: None)
torch.save({"weight": torch.tensor([1.0, 2.0])}, "gpu.pth")

print(torch.load("gpu.pth")["weight"].tolist())
for place in ("cuda:0", torch.device("cuda"), {"cuda:1": "cuda:0"}, lambda storage, location: storage.cuda(0), "cpu"):
    print(torch.load("gpu.pth", map_location=place)["weight"].tolist())
