# written for torch 1.7
import torch
from torch import nn

torch.manual_seed(0)
x = torch.rand(3, 1, 4)
padding, future = torch.tensor([[0, 0, 1]]).byte(), torch.ones(3, 3).triu(1).byte()
attention = nn.MultiheadAttention(4, 2)
model = nn.Transformer(4, 2, 1, 1, 8, dropout=0.0)
for y in (
    attention(x, x, x, key_padding_mask=padding)[0],
    attention(x, x, x, attn_mask=future)[0],
    attention(x, x, x, attn_mask=future.float())[0],
    model(x, x, tgt_mask=future, src_key_padding_mask=padding),
):
    print([round(value, 4) for value in y[0, 0].tolist()])
