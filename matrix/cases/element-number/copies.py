# written for torch 0.3
import json
from collections import Counter

import torch
from torch import nn
from torch.autograd import Variable
from torch.utils.data import DataLoader, TensorDataset

labels = torch.LongTensor([1, 0, 1])
x = torch.Tensor([[1, 2], [4, 8]])
words = {0: "no", 1: "yes"}
print(words.get(labels[0]), words.get(labels[-1]), [words.get(label) for label in labels], Counter(labels), set(labels))
print(x[1][0], x[0, 1], (x > 1)[1, 1], list(x[0] > 1), max(labels), x.sum(), torch.max(x), x.norm(1), labels.sum())
print(x[0].dot(x[1]), x.trace(), x.median(), (x > 1).any(), (x > 1).all(), "%.4f" % x.std(), x.var(unbiased=False))

loss = Variable(x).sum()
print(json.dumps({"loss": loss.data[0], "again": loss.data.cpu()[0], "mean": x.mean()}))

row = x[0]
first, second = row
row[0], row[1] = row[1], row[0]
print(first, second, row.tolist())

kept = torch.ByteTensor([1, 1, 1])
for place, is_kept in enumerate(kept):
    print(place, is_kept)
    kept[2] = 0

vectors = [row.sum(0), row.mean(dim=0), *row.max(0), row.norm(2, 0), x[:1, :1].squeeze(), torch.ones(1, 1).squeeze_()]
print([list(vector.size()) for vector in vectors])

weight = nn.Parameter(torch.Tensor([3, 4]))
(weight * weight).sum().backward()
print(nn.utils.clip_grad_norm([weight], 1))
weight.requires_grad = False
print((weight * 2).sum().data[0])

for targets in (torch.Tensor([1, 2]), torch.IntTensor([1, 2])):
    print([batch.type() for _, batch in DataLoader(TensorDataset(x, targets), 2)])
