# written for torch 0.3
import torch

wide, tall = torch.arange(0, 6).view(2, 3), torch.arange(1, 7).view(3, 2)
print((wide + tall).tolist(), (tall * wide.view(6)).tolist(), torch.max(wide, tall.t().contiguous().view(6)).tolist())
print((wide + 1 == tall).sum(), wide.eq(tall).sum(), torch.zeros(3, 2).copy_(wide).tolist())

total = torch.zeros(3)
total += tall[:, :1]
total.add_(2, tall[:, 1:])
print(total.tolist())

wide[0] = tall[:, :1]
wide[:, 1:] = torch.Tensor([9, 8, 7, 6])
print(wide.tolist())

rows = torch.autograd.Variable(tall)
print(wide[tall > 2].tolist(), rows[rows[:, :1] > 2].data.tolist())
