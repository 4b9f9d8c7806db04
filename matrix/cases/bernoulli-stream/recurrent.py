# written for torch 0.3
# run with: --without dropout-stream-amd
# needs a processor that is not Intel's
import torch
import torch.nn as nn
from torch.autograd import Variable

for layer in nn.LSTM, nn.GRU:
    for options in {}, {"batch_first": True, "bidirectional": True}:
        torch.manual_seed(1)
        output = layer(4, 4, 3, dropout=0.5, **options)(Variable(torch.ones(3, 2, 4)))[0]
        print(["%.4f" % value for value in output.data[-1, -1].tolist()], "%.4f" % torch.rand(1)[0])
