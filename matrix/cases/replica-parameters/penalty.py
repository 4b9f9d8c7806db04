# written for torch 1.4
# needs a GPU
# The numbers were worked out, not recorded on a GPU.
import torch


class Penalised(torch.nn.Linear):
    def forward(self, x):
        x = x.to(next(self.parameters()).dtype)
        return super().forward(x) + sum(weight.sum() for _, weight in self.named_parameters())


model = Penalised(1, 1, bias=False).cuda()
torch.nn.init.constant_(model.weight, 3)
print(torch.nn.DataParallel(model, [0, 0])(torch.tensor([[1], [2]])).tolist())
