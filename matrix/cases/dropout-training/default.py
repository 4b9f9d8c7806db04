# written for torch 0.4
import torch
import torch.nn.functional as F

ones = torch.ones(2, 8, 2, 2)
print(F.dropout(ones).equal(ones), F.dropout(ones, p=0.9).equal(ones), F.dropout2d(ones, 0.9).equal(ones))
print(F.dropout(ones, 0.9, True).equal(ones), F.dropout(ones, training=True).equal(ones))
