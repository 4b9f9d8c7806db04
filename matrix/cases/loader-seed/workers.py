# written for torch 0.4.0
import torch
from torch.utils.data import DataLoader

if __name__ == "__main__":
    torch.manual_seed(1)
    for workers in 0, 1:
        loader = DataLoader(list(range(6)), 4, shuffle=True, num_workers=workers)
        print([[batch.tolist() for batch in loader] for epoch in range(2)], "%.4f" % torch.rand(1).item())
