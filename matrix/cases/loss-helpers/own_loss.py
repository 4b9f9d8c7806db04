# written for torch 0.3
import torch
from torch.autograd import Variable
from torch.nn.functional import _pointwise_loss
from torch.nn.modules.loss import _assert_no_grad

x = Variable(torch.Tensor([[1], [4]]), requires_grad=True)
for target in (Variable(torch.Tensor([2, 1])), x * 3):
    for options in ((), (False,), (True, False)):
        loss = _pointwise_loss(lambda a, b: (a - b) ** 4, torch._C._nn.mse_loss, x, target, *options)
        print(loss.data.view(-1).tolist())
    try:
        print(_assert_no_grad(target))
    except AssertionError:
        print("refused")
