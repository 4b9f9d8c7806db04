# written for torch 1.4
import torch


class Signed(torch.nn.Conv2d):
    def forward(self, x):
        return self.conv2d_forward(x, self.weight.sign())


torch.manual_seed(0)
print(round(Signed(1, 1, 2)(torch.rand(1, 1, 3, 3)).sum().item(), 4))
