# written for torch 1.0
import torch

labels, box = torch.zeros(3).long(), torch.tensor([0.0, 2.5])
labels[torch.tensor([0, 2])] = box[1]
labels[[1]] = box[1:] * 2
print(labels.tolist())
try:
    labels[torch.tensor([0, 2])] = box
except RuntimeError:
    print("a longer tensor was never cast")
