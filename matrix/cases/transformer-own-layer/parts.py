# written for torch 1.7
import torch
from torch import nn


class PreNorm(nn.TransformerEncoderLayer):
    def forward(self, src, src_mask=None, src_key_padding_mask=None):
        h = self.norm1(src)
        return src + self.self_attn(h, h, h, attn_mask=src_mask, key_padding_mask=src_key_padding_mask)[0]


class Blank(nn.Module):
    def forward(self, src, src_mask=None, src_key_padding_mask=None):
        return src * (~src_key_padding_mask).t().unsqueeze(-1)


class Mix(nn.Module):
    def forward(self, tgt, memory, **masks):
        return tgt + memory.mean(0)


class Encoder(nn.Module):
    def forward(self, src, mask=None, src_key_padding_mask=None):
        return src * 2


class Average(nn.Module):
    def forward(self, query, key, value, key_padding_mask=None, need_weights=True, attn_mask=None):
        return value.mean(0, keepdim=True).expand_as(query), None


def show(y):
    print([round(value, 4) + 0 for value in y[-1, 0].tolist()])


torch.manual_seed(0)
x, padding = torch.rand(3, 1, 4), torch.tensor([[False, False, True]])
show(nn.TransformerEncoder(PreNorm(4, 2, 8, dropout=0.0), 2)(x, src_key_padding_mask=padding))
show(nn.TransformerEncoder(Blank(), 2, nn.LayerNorm(4))(x, None, padding))
show(nn.TransformerDecoder(Mix(), 2)(x, x))
show(nn.Transformer(4, 2, 1, 1, 8, dropout=0.0, custom_encoder=Encoder())(x, x))
encoding, decoding = nn.TransformerEncoderLayer(4, 2, 8, dropout=0.0), nn.TransformerDecoderLayer(4, 2, 8, dropout=0.0)
show(nn.TransformerEncoder(encoding, 2)(x))
encoding.self_attn = decoding.self_attn = decoding.multihead_attn = Average()
show(nn.TransformerEncoder(encoding, 2)(x))
show(nn.TransformerDecoder(decoding, 2)(x, x))
