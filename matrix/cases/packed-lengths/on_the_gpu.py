# written for torch 1.0
# needs a GPU
import torch
from torch.nn.utils.rnn import pack_padded_sequence

batch = torch.tensor([[1, 2, 3], [4, 0, 0]]).cuda()
packed = pack_padded_sequence(batch, (batch > 0).sum(1), batch_first=True)
print(packed.data.tolist(), packed.batch_sizes.tolist())
