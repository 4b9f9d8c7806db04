# written for torch 1.0
import torch

packed = torch.nn.utils.rnn.pack_padded_sequence(torch.arange(6).float().view(3, 2), [3, 1])
data, sizes = packed
print(data.tolist(), sizes.tolist())
