# written for torch 0.3
import torch
from torch import nn
from torch.autograd import Variable
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence, pad_packed_sequence

packed = pack_padded_sequence(Variable(torch.arange(0, 6).view(3, 2, 1)), [3, 2])
data, sizes = packed
print(sizes * 2, packed.batch_sizes * 2)

for again in (PackedSequence(data * 2, sizes), PackedSequence(data=data, batch_sizes=packed.batch_sizes)):
    padded, lengths = pad_packed_sequence(again)
    print(padded.data.view(-1).tolist(), lengths)
    print(pad_packed_sequence(nn.GRU(1, 2)(again)[0])[1])
