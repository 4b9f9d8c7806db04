# written for torch 0.4
import torch

torch.manual_seed(1)
pixels = torch.randint(0, 256, (4,))
print(pixels.type(), ["%.4f" % value for value in (pixels / 255).tolist()], float(torch.randint(2, (8,)).mean()))
print(torch.randint(0, 9, (3,), dtype=torch.long).tolist(), torch.randint(0, 9, (3,)).long().tolist())
