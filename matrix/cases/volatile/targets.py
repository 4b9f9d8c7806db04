# written for torch 0.3
import torch
from torch import nn
from torch.autograd import Variable

torch.manual_seed(0)
net, states = nn.Linear(2, 3), torch.Tensor([[1, 2], [3, 5], [-1, 4]])
values = Variable(torch.zeros(3))
values[torch.ByteTensor([1, 0, 1])] = net(Variable(states[:2], volatile=True)).max(1)[0]
print(values.volatile, values.requires_grad)
values.volatile = False
(net(Variable(states))[:, 0] - values * 0.9).pow(2).sum().backward()
print(["%.4f" % value for value in net.weight.grad.data.view(-1)])

frozen, plain = Variable(states, volatile=True), Variable(states)
output, (hidden, cell) = nn.LSTM(2, 2)(frozen.unsqueeze(0))
results = [
    hidden,
    net.weight * frozen,
    net.weight[0].dot(frozen[0]),
    torch.cat([net(plain), net(frozen)]),
    frozen.detach(),
    net(plain)[:, :2].type_as(frozen).expand_as(frozen),
    net(Variable(frozen.data)),
]
print([(result.volatile, result.requires_grad) for result in results])

for scores in (net(frozen), frozen * 0, (frozen * 0).t()):
    picked = [scores.max(1), torch.min(scores, 0), scores.topk(1), scores.sort(1), scores[0].max(0)]
    print([(values.volatile, indices.volatile) for values, indices in picked])
print(net(plain).gather(1, net(frozen).max(1, True)[1]).requires_grad)

plain.volatile = True
print(net(plain).requires_grad)
