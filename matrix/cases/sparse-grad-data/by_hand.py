# written for torch 1.0
import torch

table = torch.nn.Embedding(3, 1, sparse=True)
for rows in ([0, 2], [1, 1]):
    table(torch.tensor(rows)).sum().backward()
    table.weight.grad.data.mul_(0.5)
    print(table.weight.grad.to_dense().view(-1).tolist())
    gradient = table.weight.grad.data
    gradient.zero_()

# A dense gradient's data is still another tensor with the same values.
weight = torch.ones(2, requires_grad=True)
weight.sum().backward()
weight.grad.data.mul_(3)
weight.grad.data = weight.grad.data + 1
print(weight.grad.tolist(), weight.grad.data is weight.grad)
