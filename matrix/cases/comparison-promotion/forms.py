# written for torch 1.0
import torch

labels = torch.tensor([-1, 0, 1, 2])
print((labels >= 0.5).long().tolist(), (labels < 1.5).long().tolist(), (labels == 1.5).long().tolist())
print(labels.gt(-1.5).long().tolist(), torch.ne(labels, 0.5).long().tolist())
print((labels.float() >= 0.5).long().tolist(), (labels > 0.5).long().tolist(), (labels.numpy() >= 0.5).tolist())
