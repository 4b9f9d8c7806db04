# written for torch 1.0
import numpy as np
import torch

torch.manual_seed(0)
size = np.prod((1, 2))
for layer in (torch.nn.LSTM(size, size), torch.nn.GRU(input_size=size, hidden_size=size), torch.nn.RNN(2, size)):
    print(round(layer(torch.ones(2, 1, 2))[0].sum().item(), 4))
