# written for torch 1.0
import torch

labels, confidence = torch.tensor([[0], [1]]), torch.tensor(0.75)
print(torch.zeros(2, 2).scatter_(1, labels, confidence).tolist())
print(torch.zeros(2, 2).scatter(1, labels, confidence).tolist())
print(torch.zeros(2, 2).scatter_(1, labels, torch.tensor([[1.0], [2.0]])).tolist())
