# written for torch 1.9
import torch
from torch import nn

torch.manual_seed(0)
encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 8, batch_first=True), 1).eval()
with torch.no_grad():
    y = encoder(torch.rand(2, 3, 4), src_key_padding_mask=torch.tensor([[False, False, True], [False, True, True]]))
print([round(value, 4) for value in y.mean(1).view(-1).tolist()])
