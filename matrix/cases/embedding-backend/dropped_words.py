# written for torch 0.3
import torch
from torch.autograd import Variable

embed = torch.nn.Embedding(3, 1)
embed.weight.data.copy_(torch.Tensor([[1], [2], [3]]))
words = Variable(torch.LongTensor([[0, 2, 2]]))
for padding in (-1, 0):
    found = embed._backend.Embedding.apply(words, embed.weight * 2, padding, None, 2, False, False)
    found.sum().backward()
    print(found.data.tolist(), embed.weight.grad.data.tolist())
